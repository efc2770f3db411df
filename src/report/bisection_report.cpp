#include "report/bisection_report.h"

#include "report/table.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;
using State = Bisection::State;

bool wasSteppedOver(State state) { return state == State::OtherError || state == State::Unavailable; }

std::string whySteppedOver(const Cell& cell) {
  return cell.causes.empty() ? StringRef(cell.reason).split('\n').first.str()
                             : "fails for another reason: " + cell.causes.front().message;
}

}  // namespace

void writeBisectionText(llvm::raw_ostream& out, const Bisection& bisection, ArrayRef<Target> targets) {
  std::vector<Strings> rows = {{"Target", "Result"}};
  for (const auto [target, state, cell] : llvm::zip(targets, bisection.states, bisection.cells)) {
    if (state == State::Good) rows.push_back({target.name, styled("builds", Style::Green)});
    if (state == State::Bad) rows.push_back({target.name, styled("fails", Style::Red)});
    if (wasSteppedOver(state))
      rows.push_back({target.name, styled("stepped over", Style::Yellow) + ": " + printable(whySteppedOver(cell))});
  }
  writeTable(out, rows);
  out << "\n";
  if (const auto& error = bisection.error) {
    out << "The error: "
        << printable((error->place.file.empty() ? "" : fmt("{0}:{1}: ", error->place.file, error->place.line)) +
                     error->message)
        << "\n";
  }
  for (const auto& [before, after] : bisection.boundaries) {
    const bool breaks = bisection.states[after] == State::Bad;
    out << styled(fmt("It {0} with {1} and {2} from {3}.", breaks ? "builds" : "fails", targets[before].name,
                      breaks ? "fails" : "builds", targets[after].name),
                  Style::Bold)
        << "\n";
  }
  if (!bisection.boundaries.empty()) return;
  if (llvm::all_of(bisection.states, wasSteppedOver)) {
    out << "No release in the range could be compiled with.\n";
  } else {
    out << fmt("It {0} with every release in the range that could be judged.\n", bisection.error ? "fails" : "builds");
  }
}

json::Object toJsonDocument(const Bisection& bisection, ArrayRef<Target> targets) {
  json::Object document{{"last_good", nullptr},
                        {"first_bad", nullptr},
                        {"error", bisection.error ? jsonText(bisection.error->message) : nullptr}};
  json::Array untested;
  json::Array cells;
  for (const auto [target, state, cell] : llvm::zip(targets, bisection.states, bisection.cells)) {
    if (wasSteppedOver(state)) untested.push_back(target.name);
    if (state != State::Untried) cells.push_back(cell);
    if (state == State::Good) document["last_good"] = target.name;
    if (state == State::Bad && document["first_bad"] == nullptr) document["first_bad"] = target.name;
  }
  json::Array boundaries;
  for (const auto& [before, after] : bisection.boundaries) {
    const bool breaks = bisection.states[after] == State::Bad;
    if (boundaries.empty()) {
      document["last_good"] = targets[breaks ? before : after].name;
      document["first_bad"] = targets[breaks ? after : before].name;
    }
    boundaries.push_back(json::Object{
        {"before", targets[before].name}, {"after", targets[after].name}, {"change", breaks ? "breaks" : "builds"}});
  }
  document["untested"] = std::move(untested);
  document["boundaries"] = std::move(boundaries);
  document["cells"] = std::move(cells);
  return document;
}

}  // namespace cuvet
