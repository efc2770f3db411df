#pragma once

#include "jobs/port/own_names.h"
#include "jobs/port/pasted_names.h"
#include "source/edits.h"

namespace cuvet {

bool hasWarpCode(const PortSources& sources);

/// What the translations of all files share.
struct PortContext {
  PortContext(const PortSources& sources, const Target& target, bool keepsSources)
      : sources(sources),
        target(target),
        keepsSources(keepsSources),
        ownNames(sources),
        pastedNames(sources, ownNames),
        hasWarpCode(cuvet::hasWarpCode(sources)) {}

  /// Whether `warpSize` may be a name of the project's in this file.
  bool declaresWarpSize(const PortFile& file);

  const PortSources& sources;
  const Target& target;
  /// Whether a header maps the names, so that any other edit is a person's to make.
  bool keepsSources;
  OwnNames ownNames;
  PastedNames pastedNames;
  /// Without any, `warpSize` may as well be that of the GPU.
  bool hasWarpCode;

 private:
  std::map<const PortFile*, bool> warpSizeDeclarers_;
};

/// One file on its way to HIP: its tokens, and the edits and findings so far. The steps of a port each work on it.
class Translation {
 public:
  /// The positions of a first and a last token.
  using Span = std::pair<size_t, size_t>;

  Translation(const PortFile& file, PortContext& context);

  const PortFile& file;
  PortContext& context;
  const PortSources& sources;
  const Target& target;
  /// With launches spelt `<<<` and `>>>`. It is as long as the file's.
  std::string text;
  /// Without those in marked regions.
  std::vector<Token> tokens;

  std::vector<Finding> findings;
  /// Those that could not be made together with another.
  std::vector<Unanalyzed> unmadeEdits;
  /// Each name and header that was translated, and what it became.
  std::map<std::string, std::string> names;
  std::map<std::string, std::string> headers;
  size_t translated = 0;
  bool usesLanes = false;
  /// Whether it asks the GPU for a number that means something else on AMD.
  bool readsCapability = false;

  bool hasMarkedRegion = false;
  bool hasConditionalEdit = false;
  /// Lines to put at the top.
  Strings prelude;
  /// The headers of port's own that it needs.
  Strings support;

  /// Beyond either end there are empty tokens.
  const Token& operator[](size_t index) const;
  ArrayRef<Token> tokensOf(Span span) const;
  bool startsDirective(size_t index) const { return (*this)[index].startsLine && (*this)[index].is("#"); }
  /// The position of the last token of the directive that begins at `hash`.
  size_t endOfDirective(size_t hash) const;
  /// The arguments of the call whose bracket is at `open`.
  std::vector<Span> argumentsAt(size_t open) const;
  /// The position of the same token in the file's outline.
  size_t inOutline(size_t index) const;
  const TokenOutline::Scope& scopeOf(size_t index) const { return file.outline.scopeOf(inOutline(index)); }
  OwnNames::Owner ownerOf(size_t index) const { return context.ownNames.ownerAt(file, inOutline(index)); }

  /// Puts `replacement` for the text from `begin` to `end`.
  void replace(unsigned begin, unsigned end, StringRef replacement);
  void replace(size_t index, StringRef replacement) { replace(tokens[index].offset, tokens[index].end, replacement); }
  /// `replace`, for a change that the compatibility header makes too.
  void map(unsigned begin, unsigned end, StringRef replacement);
  void rename(size_t index, StringRef hip);
  /// Insertions at one place follow each other.
  void insert(unsigned offset, StringRef addition);
  /// Puts a conditional around the tokens, unless they stand in a directive or hold one.
  bool wrap(Span span, StringRef directive);
  /// Keeps the later steps from the token.
  void settle(size_t index) { settled_.set(tokens[index].offset); }
  /// Whether an earlier step has replaced or settled the token.
  bool isSettled(size_t index) const { return settled_.test(tokens[index].offset); }

  /// With no `help`, it has the rule's.
  void report(StringRef rule, size_t index, Severity severity, std::string message, StringRef help = "");
  void reportMissing(size_t index, StringRef name);
  /// HIP's name in the target's release.
  std::optional<StringRef> counterpartOf(StringRef name) const;
  void needSupportFor(StringRef code);
  /// Marks the file as one with warp code, and says once what became of it.
  void noteLanes(size_t index);
  /// The bytes of the translated file.
  std::string finish();

 private:
  bool isSkippedOnAmd(unsigned offset);
  void add(const Edit& edit);
  void askForEdit(unsigned begin, StringRef replacement);
  void addJoinedBrackets();
  void addPrelude();
  Location locationOf(unsigned begin, unsigned end) const;
  size_t indexAt(unsigned offset) const;

  EditSet edits_;
  std::map<unsigned, std::string> insertions_;
  /// By offset.
  llvm::BitVector settled_;
  std::vector<unsigned> lineStarts_ = {0};
  std::set<std::pair<unsigned, std::string>> reported_;
  /// Worked out for the first error.
  std::optional<std::vector<std::pair<unsigned, unsigned>>> skippedArms_;
};

/// The directive by which an older hipBLAS takes HIP's complex numbers and data types, as cuBLAS takes CUDA's.
std::string hipblasSetting(Version release);

// The steps, in the order that they run.
void translateIncludes(Translation& file);
void translateConditions(Translation& file);
void translateAssembly(Translation& file);
void translateWarpCode(Translation& file);
void translateCalls(Translation& file);
void translateVariables(Translation& file);
void translatePastedNames(Translation& file);
void translateNames(Translation& file);
void translateOperators(Translation& file);
void translateOverloads(Translation& file);

}  // namespace cuvet
