#include "model/explainer.h"

namespace cuvet {

ExplainerText describe(Explainer explainer) {
  switch (explainer) {
    case Explainer::Rule:
      return {"rule", "a rule reports this, or knows that these compilers accept it"};
    case Explainer::OtherRelease:
      return {"other-release", "the headers that were read lack this, and the facts speak for the targets"};
    case Explainer::WindowsName:
      return {"windows-name", "the headers of Windows declare this"};
    case Explainer::StandIn:
      return {"stand-in",
              "it may come of the headers that stand in for Microsoft's, and the parse with those of Linux speaks for "
              "this code"};
    case Explainer::HipName:
      return {"hip-name", "HIP's headers declare this"};
    case Explainer::ProcessorBuiltin:
      return {"processor-builtin", "the target's processor has this built-in function"};
    case Explainer::LinuxDeclaration:
      return {"linux-declaration", "code for Windows meets a header of Linux that Windows does not read"};
    case Explainer::Assembly:
      return {"assembly", "assembly for another processor was read as x86's"};
    case Explainer::ExecutionSpaces:
      return {"execution-spaces", "the parse puts every function on both sides, and rules judge the sides"};
    case Explainer::LoopPragma:
      return {"loop-pragma", "only Clang refuses a misplaced or repeated loop pragma"};
    case Explainer::CompilerAccepts:
      return {"compiler-accepts", "these compilers were probed, and accept this"};
    case Explainer::WaivedByFlag:
      return {"waived-by-flag", "a flag of the command allows this"};
    case Explainer::CompilerHeader:
      return {"compiler-header", "it lies in a header or a built-in function of one compiler alone"};
    case Explainer::ToolkitPrelude:
      return {"toolkit-prelude", "the toolkit's headers draw this from Clang in an empty file too"};
    case Explainer::ToolkitSpelling:
      return {"toolkit-spelling", "the toolkit's own text lacks a `typename` or `template` that nvcc does without"};
    case Explainer::LibraryBody:
      return {"library-body", "Clang refuses a library's own function, and the project has no part in it"};
    case Explainer::ReportedAtInclude:
      return {"reported-at-include", "a rule reports the #include that leads to it"};
    case Explainer::MissingHeader:
      return {"missing-header", "a header was not found, which leaves these targets unknown"};
    case Explainer::Cascade:
      return {"cascade", "it follows from an earlier error, which has an entry of its own"};
    case Explainer::UndecidedCondition:
      return {"undecided-condition", "the arm depends on a compiler's feature macro, and this machine's skips it"};
    case Explainer::NoGpuCode:
      return {"no-gpu-code", "it is a host file that includes no GPU header"};
    case Explainer::Unchanged:
      return {"unchanged", "--changed-since found no change in what it reads"};
    case Explainer::NotShown:
      return {"not-shown", "another target has this error, and a parse for these does not show it"};
    case Explainer::OtherEnvironment:
      return {"other-environment", "these targets were parsed in their own environment too, and that result stands"};
    case Explainer::LinuxLibrary:
      return {"linux-library", "it comes from one version of a library of Linux, which Windows does not read"};
    case Explainer::FlagsMayDiffer:
      return {"flags-may-differ", "the build may choose other flags for these targets"};
    case Explainer::GeneratedForLinux:
      return {"generated-for-linux", "the build generated this file, and would generate another on Windows"};
    case Explainer::StandInHeader:
      return {"stand-in-header", "the project has a header of that name, which its Windows build may find"};
    case Explainer::BesideAnError:
      return {"beside-an-error", "an error stands at the same place"};
    case Explainer::CompilerPasses:
      return {"compiler-passes", "--confirm compiled the file, and it builds"};
    case Explainer::Suppression:
      return {"suppression", "a `cuvet: ignore` comment covers it"};
    case Explainer::Settings:
      return {"settings", "cuvet.toml ignores the rule or excludes the file"};
  }
  return {};
}

}  // namespace cuvet
