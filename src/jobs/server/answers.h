#pragma once

#include <llvm/Support/JSON.h>

#include "model/file_report.h"
#include "source/source_file.h"

namespace cuvet {

/// {"items": [{diagnostic, finding, ignore}], "arms": {LINE: text}}, with positions as the protocol has them.
llvm::json::Value answerFor(const std::string& path, const FileReport& report, SourceFiles& files);

/// The same for a file that could not be checked at all.
llvm::json::Value answerFor(Error error);

/// The protocol's text edits, by real path.
llvm::json::Value textEdits(ArrayRef<Edit> edits, SourceFiles& files);

/// The name, with its qualifiers, at a position that counts UTF-16 units.
StringRef nameAt(StringRef text, unsigned line, unsigned character);

std::string uriOf(StringRef path);

}  // namespace cuvet
