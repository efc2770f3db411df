#include "jobs/reduce/flattening.h"

namespace cuvet {
namespace {

bool isPragmaOnce(const Directive& directive) {
  return directive.kind == Directive::Kind::Pragma && !directive.tokens.empty() &&
         directive.tokens.front().text == "once";
}

class Flattener {
 public:
  explicit Flattener(const Trace& trace) : trace_(trace) {}

  std::string run() {
    std::vector<const Inclusion*> forced;
    for (const Inclusion& inclusion : trace_.inclusions) {
      if (inclusion.found.kind != FoundHeader::Kind::Project || inclusion.file == nullptr) continue;
      if (inclusion.directive == nullptr) {
        forced.push_back(&inclusion);
        continue;
      }
      auto& [file, passes] = included_[inclusion.directive];
      file = inclusion.file;
      passes |= inclusion.passes;
    }
    for (const Inclusion* inclusion : forced) include(*inclusion->file, inclusion->passes);
    append(trace_.mainFile());
    return std::move(text_);
  }

 private:
  void include(const SourceFile& file, const PassSet& passes) {
    const bool hasPragma = llvm::any_of(file.directives, isPragmaOnce);
    const bool isRepeat = (hasPragma || !file.guard.empty()) && passes.isSubsetOf(written_[&file]);
    if (isRepeat || llvm::is_contained(open_, &file)) return;
    written_[&file] |= passes;
    // Another arm may need a second copy, and #pragma once cannot guard a part of a file.
    const bool needsGuard = hasPragma && passes != trace_.passes.all();
    if (needsGuard) text_ += fmt("#ifndef ONCE_{0}\n#define ONCE_{0}\n", StringRef(file.contentDigest).take_front(8));
    append(file);
    text_ += needsGuard ? "\n#endif\n" : "\n";
  }

  void append(const SourceFile& file) {
    open_.push_back(&file);
    size_t copied = 0;
    for (const Directive& directive : file.directives) {
      const auto inclusion = included_.find(&directive);
      if (inclusion == included_.end() && !isPragmaOnce(directive)) continue;
      text_ += StringRef(file.text).slice(copied, directive.begin);
      copied = directive.end;
      if (inclusion != included_.end()) include(*inclusion->second.first, inclusion->second.second);
    }
    text_ += StringRef(file.text).substr(copied);
    open_.pop_back();
  }

  const Trace& trace_;
  std::map<const Directive*, std::pair<const SourceFile*, PassSet>> included_;
  std::map<const SourceFile*, PassSet> written_;
  std::vector<const SourceFile*> open_;
  std::string text_;
};

}  // namespace

std::string flatten(const Trace& trace) { return Flattener(trace).run(); }

}  // namespace cuvet
