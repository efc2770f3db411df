#pragma once

#include "support/text.h"

namespace cuvet {

/// `text` without the user's home folder, and without the names of the user and the host: in any letter case, inside
/// longer words, with other separators and percent-encoded. A number, or a name of one or two letters, counts only
/// where it stands alone, and never within a version.
std::string anonymised(std::string text);

}  // namespace cuvet
