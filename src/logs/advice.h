#pragma once

#include "logs/causes.h"

namespace cuvet {

/// Fits a cause's help to the versions that the message and the log name, with numbers from the facts.
void fitAdvice(Cause& cause, const std::string& text, const BuildEnvironment& environment);

}  // namespace cuvet
