#include "jobs/server/server.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/LSP/Transport.h>

#include "jobs/server/answers.h"
#include "jobs/server/background.h"
#include "source/language.h"
#include "support/json.h"
#include "support/progress.h"

namespace cuvet {
namespace {

namespace json = llvm::json;
namespace lsp = llvm::lsp;
using Reply = lsp::Callback<json::Value>;

constexpr const char* kFixCommand = "cuvet.fix";

/// A message's parameters, in which any part may be absent.
struct Parameters {
  json::Value value = nullptr;

  /// `path` is as "range.start.line".
  const json::Value& at(StringRef path) const {
    static const json::Value kNull = nullptr;
    const json::Value* part = &value;
    for (const StringRef key : llvm::split(path, '.')) {
      part = part->getAsObject() == nullptr ? nullptr : part->getAsObject()->get(key);
      if (part == nullptr) return kNull;
    }
    return *part;
  }
  std::string text(StringRef path) const { return at(path).getAsString().value_or("").str(); }
  int64_t number(StringRef path) const { return at(path).getAsInteger().value_or(0); }
  json::Array list(StringRef path) const {
    return at(path).getAsArray() == nullptr ? json::Array() : *at(path).getAsArray();
  }
};

bool fromJSON(const json::Value& value, Parameters& parameters, json::Path /*unused*/) {
  parameters.value = value;
  return true;
}

/// Empty for what is no file.
std::string pathOf(StringRef uri) {
  const auto file = llvm::expectedToOptional(lsp::URIForFile::fromURI(uri));
  return file ? realPath(file->file()) : "";
}

class WorkingInput : public lsp::JSONTransportInput {
 public:
  explicit WorkingInput(Background& background) : background_(background) {
    // poll() cannot see what a buffer holds.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
  }
  bool hasError() const override { return input_.hasError(); }
  bool isEndOfInput() const override { return wasStopped_ || input_.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string& message) override { return readStandardMessage(message); }
  llvm::LogicalResult readStandardMessage(std::string& message) override {
    wasStopped_ = !background_.workUntilInput();
    return wasStopped_ ? llvm::failure() : input_.readStandardMessage(message);
  }

 private:
  Background& background_;
  lsp::JSONTransportInputOverFile input_{stdin};
  bool wasStopped_ = false;
};

class Server {
 public:
  Server(llvm::raw_ostream& out, const ServerJobs& jobs)
      : jobs_(jobs), transport_(std::make_unique<WorkingInput>(background_), out), handler_(transport_) {
    handler_.method("initialize", this, &Server::initialize);
    handler_.method("shutdown", this, &Server::shutDown);
    handler_.method("textDocument/hover", this, &Server::hover);
    handler_.method("textDocument/codeAction", this, &Server::listActions);
    handler_.method("workspace/executeCommand", this, &Server::fix);
    handler_.notification("initialized", this, &Server::watchSettings);
    handler_.notification("textDocument/didOpen", this, &Server::open);
    handler_.notification("textDocument/didChange", this, &Server::change);
    handler_.notification("textDocument/didSave", this, &Server::save);
    handler_.notification("textDocument/didClose", this, &Server::close);
    handler_.notification("workspace/didChangeWatchedFiles", this, &Server::checkAll);
  }

  bool run() {
    llvm::consumeError(transport_.run(handler_));
    return isShutDown_;
  }

 private:
  struct Document {
    /// As the client spells it.
    std::string uri;
    std::string text;
    int64_t version = 0;
    /// Null while the text is newer than the last check.
    Parameters answer;
  };

  void initialize(const Parameters& parameters, Reply reply) {
    // Paths in messages are shown from here.
    if (const std::string root = pathOf(parameters.text("rootUri")); !root.empty()) {
      if (const std::error_code code = llvm::sys::fs::set_current_path(root))
        notify(fmt("cannot enter {0}: {1}", root, code.message()));
    }
    canWatch_ = parameters.at("capabilities.workspace.didChangeWatchedFiles.dynamicRegistration") == true;
    reply(json::Object{
        {"serverInfo", json::Object{{"name", "cuvet"}}},
        {"capabilities",
         json::Object{{"textDocumentSync", json::Object{{"openClose", true}, {"change", 1}, {"save", true}}},
                      {"hoverProvider", true},
                      {"codeActionProvider", true},
                      {"executeCommandProvider", json::Object{{"commands", json::Array{kFixCommand}}}}}}});
  }

  void shutDown(const Parameters& /*unused*/, Reply reply) {
    isShutDown_ = true;
    reply(nullptr);
  }

  void request(llvm::StringLiteral method, const json::Value& parameters) {
    const auto onReply = [](const json::Value&, Expected<Parameters> result) {
      if (!result) notify(toString(result.takeError()));
    };
    handler_.outgoingRequest<json::Value, Parameters>(method, onReply)(parameters, ++requests_);
  }

  void watchSettings(const Parameters& /*unused*/) {
    if (!canWatch_) return;
    json::Array watchers;
    for (const char* name : {"cuvet.toml", "cuvet-baseline.json", "compile_commands.json", "setup.py"})
      watchers.push_back(json::Object{{"globPattern", fmt("**/{0}", name)}});
    json::Value registration = json::Object{{"id", "settings"},
                                            {"method", "workspace/didChangeWatchedFiles"},
                                            {"registerOptions", json::Object{{"watchers", std::move(watchers)}}}};
    request("client/registerCapability", json::Object{{"registrations", json::Array{std::move(registration)}}});
  }

  Document* documentOf(const Parameters& parameters) {
    const auto found = documents_.find(pathOf(parameters.text("textDocument.uri")));
    return found == documents_.end() ? nullptr : &found->second;
  }

  void open(const Parameters& parameters) {
    const std::string uri = parameters.text("textDocument.uri");
    const std::string path = pathOf(uri);
    if (!languageOf(path) && !isHeaderFile(path)) return;
    documents_[path] = {uri, parameters.text("textDocument.text"), parameters.number("textDocument.version")};
    ++edits_;
    check(path, /*isUrgent=*/true);
  }

  void change(const Parameters& parameters) {
    Document* document = documentOf(parameters);
    const json::Array changes = parameters.list("contentChanges");
    if (document == nullptr || changes.empty()) return;
    *document = {document->uri, Parameters{changes.back()}.text("text"), parameters.number("textDocument.version")};
    ++edits_;
    check(pathOf(document->uri), /*isUrgent=*/true);
  }

  /// Any other file may include the one that was saved, or be set up by it.
  void save(const Parameters& parameters) {
    checkAll(parameters);
    if (const Document* document = documentOf(parameters)) check(pathOf(document->uri), /*isUrgent=*/true);
  }

  void close(const Parameters& parameters) {
    const Document* document = documentOf(parameters);
    if (document == nullptr) return;
    const std::string path = pathOf(document->uri);
    publish({document->uri, "", document->version});
    background_.cancel(path);
    documents_.erase(path);
    ++edits_;
  }

  void checkAll(const Parameters& /*unused*/) {
    for (const std::string& path : llvm::make_first_range(documents_)) check(path, /*isUrgent=*/false);
  }

  static bool isSaved(const std::string& path, const Document& document) {
    return llvm::expectedToOptional(readText(path)) == document.text;
  }

  Expected<SourceFiles> filesAsEdited() const {
    SourceFiles files;
    for (const auto& [path, document] : documents_) {
      if (isSaved(path, document)) continue;
      if (Error error = files.overlay(path, document.text)) return error;
    }
    return files;
  }

  void check(const std::string& path, bool isUrgent) {
    const auto work = [this, path]() -> Expected<json::Value> {
      auto files = filesAsEdited();
      auto report = files ? jobs_.check(path, *files, !isSaved(path, documents_.at(path))) : files.takeError();
      if (!report) return report.takeError();
      return answerFor(path, *report, *files);
    };
    const auto done = [this, path](Expected<json::Value> answer) {
      Document& document = documents_.at(path);
      document.answer.value = answer ? std::move(*answer) : answerFor(answer.takeError());
      publish(document);
    };
    background_.submit({path, work, done}, isUrgent);
  }

  void publish(const Document& document) {
    json::Array diagnostics;
    for (const json::Value& item : document.answer.list("items"))
      diagnostics.push_back(Parameters{item}.at("diagnostic"));
    transport_.notify(
        "textDocument/publishDiagnostics",
        json::Object{{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(diagnostics)}});
  }

  void hover(const Parameters& parameters, Reply reply) {
    const Document* document = documentOf(parameters);
    if (document == nullptr) return reply(nullptr);
    const int64_t line = parameters.number("position.line");
    std::string text = document->answer.text(fmt("arms.{0}", line));
    if (text.empty()) text = jobs_.describeName(nameAt(document->text, line, parameters.number("position.character")));
    if (text.empty()) return reply(nullptr);
    reply(json::Object{{"contents", json::Object{{"kind", "plaintext"}, {"value", jsonText(text)}}}});
  }

  /// With each open file's version, so that the client refuses it for newer text.
  json::Value workspaceEdit(const json::Value& editsByPath) const {
    json::Array changes;
    for (const auto& [path, edits] : *editsByPath.getAsObject()) {
      const auto open = documents_.find(path.str());
      json::Object document = open == documents_.end()
                                  ? json::Object{{"uri", uriOf(path)}, {"version", nullptr}}
                                  : json::Object{{"uri", open->second.uri}, {"version", open->second.version}};
      changes.push_back(json::Object{{"textDocument", std::move(document)}, {"edits", edits}});
    }
    return json::Object{{"documentChanges", std::move(changes)}};
  }

  void listActions(const Parameters& parameters, Reply reply) {
    const Document* document = documentOf(parameters);
    json::Array actions;
    for (const json::Value& value : document == nullptr ? json::Array() : document->answer.list("items")) {
      const Parameters item{value};
      if (item.number("diagnostic.range.end.line") < parameters.number("range.start.line") ||
          item.number("diagnostic.range.start.line") > parameters.number("range.end.line"))
        continue;
      const auto offer = [&](const std::string& title, const char* key, json::Value how) {
        actions.push_back(json::Object{{"title", title},
                                       {"kind", "quickfix"},
                                       {"diagnostics", json::Array{item.at("diagnostic")}},
                                       {key, std::move(how)}});
      };
      if (const auto finding = findingIn(item.at("finding"))) {
        const std::string title =
            fmt("Fix {0}{1}", finding->rule, finding->fix && finding->fix->isSafe() ? "" : " (may change behaviour)");
        const json::Value argument = json::Object{{"textDocument", json::Object{{"uri", document->uri}}},
                                                  {"version", document->version},
                                                  {"finding", item.at("finding")}};
        offer(title, "command",
              json::Object{{"title", title}, {"command", kFixCommand}, {"arguments", json::Array{argument}}});
      }
      if (item.at("ignore") != nullptr)
        offer(fmt("Ignore {0} on this line", item.text("diagnostic.code")), "edit", workspaceEdit(item.at("ignore")));
    }
    reply(std::move(actions));
  }

  static std::optional<Finding> findingIn(const json::Value& value) {
    Finding finding;
    json::Path::Root root;
    return cuvet::fromJSON(value, finding, root) ? std::optional(finding) : std::nullopt;
  }

  void refuseFix(StringRef reason) {
    transport_.notify("window/showMessage",
                      json::Object{{"type", 2}, {"message", jsonText(fmt("cuvet made no edit: {0}", reason))}});
  }

  /// The proof takes longer than clients wait for a reply, so the edit comes as a request of its own.
  void fix(const Parameters& parameters, Reply reply) {
    reply(nullptr);
    const json::Array arguments = parameters.list("arguments");
    const Parameters argument{arguments.empty() ? nullptr : arguments.front()};
    const Document* document = documentOf(argument);
    const auto finding = findingIn(argument.at("finding"));
    constexpr StringRef kChanged = "the text has changed since the fix was offered";
    if (document == nullptr || !finding || document->version != argument.number("version")) return refuseFix(kChanged);
    const auto work = [this, path = pathOf(document->uri), wanted = *finding]() -> Expected<json::Value> {
      auto files = filesAsEdited();
      auto edits = files ? jobs_.proveFix(path, *files, wanted) : files.takeError();
      if (!edits) return edits.takeError();
      return textEdits(*edits, *files);
    };
    const auto done = [this, kChanged, editsBefore = edits_](Expected<json::Value> edits) {
      if (!edits) return refuseFix(toString(edits.takeError()));
      if (edits_ != editsBefore) return refuseFix(kChanged);
      request("workspace/applyEdit", json::Object{{"edit", workspaceEdit(*edits)}});
    };
    background_.submit({fmt("fix {0}", ++requests_), work, done}, /*isUrgent=*/true);
  }

  const ServerJobs& jobs_;
  Background background_;
  lsp::JSONTransport transport_;
  lsp::MessageHandler handler_;
  /// By real path.
  std::map<std::string, Document> documents_;
  /// Grows whenever the text of any file may have changed.
  size_t edits_ = 0;
  int64_t requests_ = 0;
  bool canWatch_ = false;
  bool isShutDown_ = false;
};

}  // namespace

bool serve(llvm::raw_ostream& out, const ServerJobs& jobs) { return Server(out, jobs).run(); }

}  // namespace cuvet
