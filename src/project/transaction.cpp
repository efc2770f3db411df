#include "project/transaction.h"

#include <deque>

#include "source/patch.h"
#include "support/encoding.h"
#include "support/files.h"
#include "support/staging.h"

namespace cuvet {
namespace {

using Group = std::vector<size_t>;

/// Past this many proofs, suspects are dropped together: to tell many offenders apart takes two proofs for each.
constexpr size_t kProofLimit = 64;

/// Fails if an edited file no longer has matching conditionals.
Error applyTo(SourceFiles& files, const EditSet& edits) {
  for (const std::string& path : edits.files()) {
    auto file = files.get(path);
    if (!file) return file.takeError();
    if (Error error = files.overlay(path, applyEdits(file->text, edits.editsIn(path)))) return error;
  }
  return Error::success();
}

/// Finds the changes that pass a proof. A group that fails loses the changes that the proof blames singly, or else is
/// split, so that a few offenders among many changes cost few proofs.
class Sifter {
 public:
  Sifter(const SourceFiles& files, ArrayRef<Change> changes, Proof proof, std::vector<Outcome>& outcomes)
      : files_(files), changes_(changes), proof_(proof), outcomes_(outcomes) {}

  Expected<EditSet> run(Group candidates) {
    pending_.push_back(std::move(candidates));
    while (!pending_.empty()) {
      const Group group = std::move(pending_.front());
      pending_.pop_front();
      if (group.empty()) continue;
      ++proofs_;
      auto objections = attempt(group);
      if (!objections) return objections.takeError();
      if (objections->empty()) {
        llvm::append_range(kept_, group);
      } else {
        narrow(group, *objections);
      }
    }
    return editsOf(kept_);
  }

 private:
  EditSet editsOf(const Group& group) const {
    EditSet edits;
    for (const size_t change : group) edits.add(changes_[change]);
    return edits;
  }

  Expected<std::vector<Objection>> attempt(const Group& group) const {
    Attempt attempt{files_, {}, kept_};
    llvm::append_range(attempt.changes, group);
    attempt.edits = editsOf(attempt.changes);
    if (Error error = applyTo(attempt.files, attempt.edits))
      return std::vector<Objection>{{"it would leave " + toString(std::move(error))}};
    return proof_(attempt);
  }

  void narrow(const Group& group, ArrayRef<Objection> objections) {
    const std::set<size_t> members(group.begin(), group.end());
    std::set<size_t> suspected;
    bool hasDropped = false;
    for (const Objection& objection : objections) {
      Group suspects;
      llvm::copy_if(objection.suspects, std::back_inserter(suspects),
                    [&](size_t change) { return members.contains(change); });
      const Group& blamed = suspects.empty() ? group : suspects;
      if (blamed.size() == 1 || proofs_ >= kProofLimit) {
        const std::string reason =
            blamed.size() == 1 ? objection.reason : "it or a change near it is at fault: " + objection.reason;
        for (const size_t change : blamed) drop(change, reason);
        hasDropped = true;
      } else if (suspected.size() < group.size()) {
        suspected.insert(blamed.begin(), blamed.end());
      }
    }
    Group trusted;
    Group doubted;
    for (const size_t change : group) {
      if (outcomes_[change].kind == Outcome::Kind::Dropped) continue;
      // The other objections may go with the changes that were dropped.
      if (hasDropped || !suspected.contains(change)) {
        trusted.push_back(change);
      } else {
        doubted.push_back(change);
      }
    }
    const auto middle = doubted.begin() + (std::ssize(doubted) / 2);
    pending_.push_back(std::move(trusted));
    pending_.emplace_back(doubted.begin(), middle);
    pending_.emplace_back(middle, doubted.end());
  }

  void drop(size_t change, const std::string& reason) {
    if (outcomes_[change].kind != Outcome::Kind::Dropped) outcomes_[change] = {Outcome::Kind::Dropped, reason};
  }

  const SourceFiles& files_;
  ArrayRef<Change> changes_;
  Proof proof_;
  std::vector<Outcome>& outcomes_;
  std::deque<Group> pending_;
  Group kept_;
  size_t proofs_ = 0;
};

std::vector<Edit> editsFrom(const clang::tooling::Replacements& replacements) {
  std::vector<Edit> edits;
  for (const clang::tooling::Replacement& one : replacements)
    edits.push_back({one.getFilePath().str(), one.getOffset(), one.getLength(), one.getReplacementText().str()});
  return edits;
}

}  // namespace

std::optional<std::string> Transaction::whyNotEditable(const Change& change) {
  for (const Edit& edit : change) {
    if (llvm::none_of(boundary_, [&](const std::string& path) { return isWithin(edit.file, path); }))
      return fmt("{0} is outside the project", displayPath(edit.file));
  }
  return std::nullopt;
}

Expected<std::vector<Outcome>> Transaction::propose(ArrayRef<Change> changes, Proof proof) {
  std::vector<Outcome> outcomes(changes.size());
  EditSet all;
  Group candidates;
  for (const auto [index, change] : llvm::enumerate(changes)) {
    if (auto reason = whyNotEditable(change)) {
      outcomes[index] = {Outcome::Kind::Dropped, std::move(*reason)};
    } else if (all.add(change)) {
      candidates.push_back(index);
    } else {
      outcomes[index].kind = Outcome::Kind::Overlapping;
    }
  }
  // Read now, every attempt starts from the same text.
  for (const std::string& path : all.files()) {
    if (Error error = files_.get(path).takeError()) return error;
  }
  auto kept = Sifter(files_, changes, proof, outcomes).run(std::move(candidates));
  if (!kept) return kept.takeError();
  if (Error error = keep(*kept)) return error;
  return outcomes;
}

Error Transaction::keep(const EditSet& edits) {
  for (const std::string& path : edits.files()) {
    EditedFile& file = edited_[path];
    if (!file.original)
      file.original = llvm::cantFail(SourceFile::fromText(path, llvm::cantFail(files_.get(path)).text));
    file.replacements = file.replacements.merge(edits.replacementsIn(path));
  }
  return applyTo(files_, edits);
}

Strings Transaction::editedFiles() const {
  const auto paths = llvm::make_first_range(edited_);
  return {paths.begin(), paths.end()};
}

Expected<std::string> Transaction::patch(Strings& remarks) const {
  std::string patch;
  for (const auto& [path, file] : edited_) {
    auto bytes = readBytes(path);
    if (!bytes) return bytes.takeError();
    const Encoding encoding = Encoding::of(*bytes);
    if (encoding.isUtf16()) {
      remarks.push_back(
          fmt("{0} is UTF-16, which a patch cannot carry, so it is left out; --fix edits it", displayPath(path)));
      continue;
    }
    patch += patchFor(*file.original, editsFrom(file.replacements), encoding.mark());
  }
  return patch;
}

Error Transaction::commit() const {
  std::vector<FileContents> contents;
  for (const auto& [path, file] : edited_) {
    auto bytes = readBytes(path);
    if (!bytes) return bytes.takeError();
    if (llvm::expectedToOptional(decodeText(*bytes)) != file.original->text)
      return failure("{0} changed while cuvet was reading it; nothing was written", displayPath(path));
    contents.push_back(
        {path, Encoding::of(*bytes).encode(applyEdits(file.original->text, editsFrom(file.replacements)))});
  }
  return writeAllOrNone(contents);
}

}  // namespace cuvet
