#include "jobs/port/pasted_names.h"

#include "facts/hip.h"
#include "jobs/port/paste_tracer.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"

namespace cuvet {
namespace {

/// HIP's prefix, if the token at `index` is a library's and is pasted to what follows.
std::optional<std::string> pastedPrefixAt(const TokenOutline& tokens, size_t index) {
  const StringRef word = tokens[index].text;
  if (!tokens[index + 1].is("##") || tokens[index - 1].is("##")) return std::nullopt;
  if (isOneOf(word, {"cuda", "cu"})) return "hip";
  if (isOneOf(word, {"cublas", "curand", "cufft", "cusparse", "cusolver"})) return "hip" + word.drop_front(2).str();
  return std::nullopt;
}

bool hasCudaPiece(const TracedToken& name) {
  return name.pieces.size() > 1 && llvm::any_of(name.pieces, [](const WrittenPiece& piece) {
           return piece.token->text.starts_with_insensitive("cu") || isToolkitName(piece.token->text);
         });
}

/// The macros that paste, or use one that does.
llvm::StringSet<> pastingMacros(const PortSources& sources) {
  llvm::StringSet<> pasting;
  pasting.insert("##");
  for (size_t known = 0; std::exchange(known, pasting.size()) != pasting.size();) {
    for (const auto& [name, definitions] : sources.macros) {
      for (const MacroDefinition& definition : definitions) {
        const auto pastes = [&](const Token& token) { return pasting.contains(token.text); };
        if (llvm::any_of(definition.macro.body, pastes)) pasting.insert(name);
      }
    }
  }
  return pasting;
}

}  // namespace

class PastePlanner {
 public:
  PastePlanner(const PortSources& sources, const OwnNames& ownNames, PastedNames& plan)
      : sources_(sources), ownNames_(ownNames), plan_(plan), pasting_(pastingMacros(sources)) {}

  void run() {
    for (const PortFile& file : sources_.files) findUses(file);
    // The toolkit's names choose first, and the project's take the pieces that are left.
    for (const bool isTranslated : {true, false}) {
      for (const Use& use : uses_) {
        if (use.wanted && (*use.wanted != use.name.text) == isTranslated) choose(use);
      }
    }
    for (const Use& use : uses_) verify(use);
  }

 private:
  using Place = PastedNames::Place;

  struct Use {
    Place site;
    TracedToken name;
    /// None if HIP has nothing for it.
    std::optional<std::string> wanted;
  };

  static Place placeOf(const WrittenPiece& piece) { return {piece.file, piece.token->offset}; }

  void findUses(const PortFile& file) {
    const TokenOutline& tokens = file.outline;
    for (size_t index = 0; index < tokens.size(); ++index) {
      if (!sources_.macros.contains(tokens[index].text) ||
          tokens.scopeOf(index).kind == TokenOutline::Scope::Kind::Directive)
        continue;
      size_t last = tokens[index + 1].is("(") ? closingBracket(tokens.tokens(), index + 1) : index;
      if (last == tokens.size()) last = index;
      const ArrayRef<Token> written = tokens.between(index, last);
      if (llvm::none_of(written, [&](const Token& token) { return pasting_.contains(token.text); })) continue;
      const Place site = {&file, tokens[index].offset};
      const PasteTrace trace = tracePastes(written, file, sources_);
      noteUses(site, trace.tokens);
      if (trace.isCutShort && llvm::any_of(trace.tokens, hasCudaPiece)) plan_.cutShort_.insert(site);
      index = last;
    }
  }

  void noteUses(Place site, const std::vector<TracedToken>& names) {
    std::set<Place> pasted;
    for (const TracedToken& name : names) {
      if (name.pieces.size() < 2) continue;
      const bool isToolkits = isToolkitName(name.text) && !ownNames_.isKept(*site.first, name.text);
      if (!isToolkits && !mustStay(name)) continue;
      uses_.push_back({site, name, isToolkits ? counterpartOf(name.text) : name.text});
      for (const WrittenPiece& piece : name.pieces) pasted.insert(placeOf(piece));
    }
    // An argument may be pasted in one place and stand alone in another.
    for (const TracedToken& name : names) {
      const WrittenPiece& piece = name.pieces.front();
      if (name.pieces.size() == 1 && pasted.contains(placeOf(piece)) && isToolkitName(name.text))
        uses_.push_back({site, name, plainSpellingOf(piece)});
    }
  }

  std::optional<std::string> counterpartOf(StringRef name) const {
    const auto hip = hipNameFor(name, sources_.hip);
    return hip ? std::optional(hip->str()) : std::nullopt;
  }

  /// A name of the project's that is only ever pasted may change with its pieces, since it does so everywhere.
  bool mustStay(const TracedToken& name) {
    if (!hasCudaPiece(name)) return false;
    if (llvm::none_of(name.pieces, [](const WrittenPiece& piece) { return isToolkitName(piece.token->text); }))
      return true;
    if (words_.empty()) {
      for (const PortFile& file : sources_.files)
        words_.insert_range(llvm::map_range(file.outline.tokens(), std::mem_fn(&Token::text)));
    }
    return words_.contains(name.text);
  }

  /// What it becomes if no pasted name chooses its spelling.
  std::string plainSpellingOf(const WrittenPiece& piece) const {
    const StringRef word = piece.token->text;
    if (piece.file == nullptr) return word.str();
    const size_t index = piece.file->outline.indexAt(piece.token->offset);
    if (!isToolkitName(word)) return pastedPrefixAt(piece.file->outline, index).value_or(word.str());
    const OwnNames::Owner owner = ownNames_.ownerAt(*piece.file, index);
    const bool isKept = owner == OwnNames::Owner::Project || owner == OwnNames::Owner::Doubtful;
    return (isKept ? word : hipNameFor(word, sources_.hip).value_or(word)).str();
  }

  /// The first piece takes the difference, if the name's ending stays.
  void choose(const Use& use) {
    const ArrayRef<WrittenPiece> pieces = use.name.pieces;
    const StringRef ending = StringRef(use.name.text).drop_front(pieces.front().token->text.size());
    StringRef beginning = *use.wanted;
    if (!beginning.consume_back(ending) || beginning.empty()) return;
    for (const WrittenPiece& piece : pieces) {
      if (piece.file != nullptr)
        plan_.spellings_.try_emplace(placeOf(piece), &piece == pieces.begin() ? beginning : piece.token->text);
    }
  }

  void verify(const Use& use) {
    std::string became;
    for (const WrittenPiece& piece : use.name.pieces) {
      const auto chosen = plan_.spellings_.find(placeOf(piece));
      became += chosen != plan_.spellings_.end() ? chosen->second : plainSpellingOf(piece);
    }
    if (became != use.wanted) plan_.mismatches_[use.site].push_back({use.name.text, became, use.wanted.value_or("")});
  }

  const PortSources& sources_;
  const OwnNames& ownNames_;
  PastedNames& plan_;
  llvm::StringSet<> pasting_;
  /// Every token of the project, once they are needed.
  llvm::DenseSet<StringRef> words_;
  std::vector<Use> uses_;
};

PastedNames::PastedNames(const PortSources& sources, const OwnNames& ownNames) {
  PastePlanner(sources, ownNames, *this).run();
}

std::optional<StringRef> PastedNames::spellingAt(const PortFile& file, unsigned offset) const {
  const auto found = spellings_.find({&file, offset});
  return found == spellings_.end() ? std::nullopt : std::optional<StringRef>(found->second);
}

ArrayRef<PastedNames::Mismatch> PastedNames::mismatchesAt(const PortFile& file, unsigned offset) const {
  const auto found = mismatches_.find({&file, offset});
  if (found == mismatches_.end()) return {};
  return found->second;
}

void translatePastedNames(Translation& file) {
  const PastedNames& plan = file.context.pastedNames;
  const char* help = "write the name in full, or give the toolkit's names and the project's a macro each";
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    const Token& token = file[index];
    if (!token.isIdentifier()) continue;
    for (const auto& [name, became, wanted] : plan.mismatchesAt(file.file, token.offset)) {
      if (wanted.empty()) {
        file.reportMissing(index, name);
      } else {
        file.report("cuda-name-in-hip-build", index, hipDeclares(became) ? Severity::Warning : Severity::Error,
                    fmt("this macro now gives `{0}` where it must give `{1}`", became, wanted), help);
      }
    }
    if (plan.isCutShortAt(file.file, token.offset))
      file.report("cuda-name-in-hip-build", index, Severity::Warning,
                  "this macro expands too far for all the names that it pastes to be checked", help);
    if (file.isSettled(index)) continue;
    const auto prefix =
        file[index + 1].is("##") ? pastedPrefixAt(file.file.outline, file.inOutline(index)) : std::nullopt;
    if (const auto spelling = plan.spellingAt(file.file, token.offset)) {
      file.replace(index, *spelling);
      file.settle(index);
    } else if (prefix) {
      file.replace(index, *prefix);
      file.report("cuda-name-in-hip-build", index, Severity::Warning,
                  fmt("`{0}` was translated, though no use of this macro shows that it pastes HIP's names", token.text),
                  help);
    }
  }
}

}  // namespace cuvet
