#include "rules/msvc/refused_extensions.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  for (const RefusedExtension& extension : context.shared(refusedExtensions)) {
    if (extension.standard == 0) continue;
    Finding& finding =
        reportRefused(context, extension, extension.warning->message + ", which MSVC does not take early");
    if (extension.standard <= 20)
      finding.help = fmt("compile with -std=c++{0}, or write it in the older way", extension.standard);
  }
}

const AstRule kRule("newer-standard-on-msvc", check);

}  // namespace
}  // namespace cuvet
