#include "probing.h"

#include <set>

#include <re2/re2.h>

#include "support/files.h"
#include "support/process.h"

namespace cuvet {
namespace {

constexpr unsigned kCompileSeconds = 600;

Expected<ProcessResult> compile(const Trial& trial, const Batch& batch) {
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  std::string text;
  for (const Probe* probe : batch) text += probe->code(trial.inDeviceCode);
  if (Error error = writeAtomically(*scratch / "probes.in", text)) return error;
  Strings command = trial.command;
  llvm::append_values(command, *scratch / "probes.in", "-o", *scratch / "out");
  return runProcess(command, kCompileSeconds);
}

Batch blamedIn(StringRef output, const Batch& batch) {
  std::set<size_t> lines;
  for (const StringRef line : splitOn(output, '\n')) {
    if (const auto number = firstMatch(line, R"(^probe-(\d+)(?:\(\d+\)|[:\d]+): (?:fatal |catastrophic )?error)"))
      lines.insert(std::stoul(*number));
  }
  Batch blamed = batch;
  llvm::erase_if(blamed, [&](const Probe* probe) { return !lines.contains(probe->line); });
  return blamed;
}

/// Drops the probes that the compiler blames until the rest compile, and returns those dropped.
Expected<Batch> refusedAmong(const Trial& trial, const Batch& batch) {
  if (batch.empty()) return batch;
  auto result = compile(trial, batch);
  if (!result) return result.takeError();
  if (result->succeeded()) return Batch();
  if (batch.size() == 1) return batch;
  Batch refused = blamedIn(result->output, batch);
  Batch rest = batch;
  llvm::erase_if(rest, [&](const Probe* probe) { return llvm::is_contained(refused, probe); });
  const auto middle = rest.begin() + (refused.empty() ? std::ssize(rest) / 2 : 0);
  for (const Batch& part : {Batch(rest.begin(), middle), Batch(middle, rest.end())}) {
    auto more = refusedAmong(trial, part);
    if (!more) return more;
    llvm::append_range(refused, *more);
  }
  return refused;
}

}  // namespace

std::string Probe::code(bool inDeviceCode) const {
  // A letter after a quote, a backslash or a percent sign, or before a quote, belongs to a literal.
  static const RE2 kLetter(R"((^|[^\w"'\\%])([A-Za-z])\b($|[^"]))");
  std::string text = sample.starts_with("{") ? "DEV void probe" + std::to_string(line) + "(void) " + sample : sample;
  // Neighbours share the character between them, so one round leaves some.
  while (RE2::GlobalReplace(&text, kLetter, fmt(R"(\1\2_{0}\3)", line)) > 0) {
  }
  RE2::GlobalReplace(&text, R"(\bDEV\b)", inDeviceCode ? "__device__" : "");
  RE2::GlobalReplace(&text, " @ ", "\n");
  return fmt("#line 1 \"probe-{0}\"\n{1}\n", line, text);
}

Expected<Batch> refusedBy(const Trial& trial, const Batch& probes) {
  auto empty = compile(trial, {});
  if (!empty) return empty.takeError();
  if (!empty->succeeded()) return failure("{0} fails on an empty file: {1}", shellQuoted(trial.command), empty->output);
  // A program has one `main`, so such probes are compiled alone.
  std::vector<Batch> batches(1);
  for (const Probe* probe : probes) {
    if (StringRef(probe->sample).contains("main(")) {
      batches.push_back({probe});
    } else {
      batches.front().push_back(probe);
    }
  }
  Batch refused;
  for (const Batch& batch : batches) {
    auto more = refusedAmong(trial, batch);
    if (!more) return more;
    llvm::append_range(refused, *more);
  }
  return refused;
}

}  // namespace cuvet
