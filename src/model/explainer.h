#pragma once

#include "support/text.h"

namespace cuvet {

/// A reason for which something that looks like a fault is none, or is not counted. Nothing else keeps an error of a
/// parse, an unread arm, a file or a finding from the verdicts.
enum class Explainer : uint8_t {
  // Errors of a parse.
  Rule,
  OtherRelease,
  WindowsName,
  StandIn,
  HipName,
  ProcessorBuiltin,
  LinuxDeclaration,
  Assembly,
  ExecutionSpaces,
  LoopPragma,
  CompilerAccepts,
  WaivedByFlag,
  CompilerHeader,
  ToolkitPrelude,
  ToolkitSpelling,
  LibraryBody,
  ReportedAtInclude,
  MissingHeader,
  Cascade,
  // Text and files.
  UndecidedCondition,
  NoGpuCode,
  Unchanged,
  // Findings.
  NotShown,
  OtherEnvironment,
  LinuxLibrary,
  FlagsMayDiffer,
  GeneratedForLinux,
  StandInHeader,
  BesideAnError,
  CompilerPasses,
  Suppression,
  Settings,
};

struct ExplainerText {
  StringRef name;
  StringRef reason;
};

ExplainerText describe(Explainer explainer);

}  // namespace cuvet
