#include <re2/re2.h>

#include "cli/subcommand.h"
#include "support/version.h"

namespace cuvet {
namespace {

using Commands = std::vector<const CLI::App*>;

Strings flagsOf(const CLI::App& command) {
  Strings flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const CLI::App* inner : command.get_subcommands({})) flags.push_back(inner->get_name());
  return flags;
}

/// The values that an option is limited to, which CLI11 keeps only as text of the form `{a,b}`.
std::string choicesOf(const CLI::Option& option) {
  return llvm::join(splitOn(firstMatch(option.get_type_name(), R"(\{(.*)\})").value_or(""), ','), " ");
}

/// For the shells that choose by `case`, a line for each pair of a command and an option with choices.
std::string choiceCases(const Commands& commands, const char* pattern) {
  std::string cases;
  for (const CLI::App* command : commands) {
    for (const CLI::Option* option : command->get_options()) {
      const std::string choices = choicesOf(*option);
      if (!choices.empty())
        cases += fmt(pattern, command->get_name(), option->get_positional() ? command->get_name() : option->get_name(),
                     choices);
    }
  }
  return cases;
}

std::string bashCompletion(const Commands& commands) {
  std::string cases = choiceCases(commands, "    {0}:{1}) words='{2}' only=1 ;;\n");
  Strings names;
  for (const CLI::App* command : commands) {
    names.push_back(command->get_name());
    cases += fmt("    {0}:*) words='{1}' ;;\n", command->get_name(), llvm::join(flagsOf(*command), " "));
  }
  return "_cuvet() {\n  local words only current=${COMP_WORDS[COMP_CWORD]}\n"
         "  case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]} in\n" +
         cases + "  esac\n  [ \"$COMP_CWORD\" = 1 ] && only=1 words='" + llvm::join(names, " ") +
         R"sh( --help --version'
  COMPREPLY=()
  [ -n "$only$current" ] && COMPREPLY=($(compgen -W "$words" -- "$current"))
  return 0
}
complete -o default -F _cuvet cuvet
)sh";
}

std::string zshCompletion(const Commands& commands) {
  std::string text = "#compdef cuvet\nif ((CURRENT == 2)); then\n  local -a subcommands=(\n";
  for (const CLI::App* command : commands)
    text += fmt("    {0}\n", shellQuoted({command->get_name() + ":" + command->get_description()}));
  text += "  )\n  _describe command subcommands\n  return\nfi\ncase $words[2]:$words[CURRENT-1] in\n" +
          choiceCases(commands, "  {0}:{1}) compadd -- {2}; return ;;\n");
  for (const CLI::App* command : commands)
    text += fmt("  {0}:*) compadd -- {1} ;;\n", command->get_name(), llvm::join(flagsOf(*command), " "));
  return text + "esac\n_files\n";
}

std::string fishCompletion(const CLI::App& parent, const std::string& condition) {
  std::string text;
  for (const CLI::App* command : parent.get_subcommands({})) {
    text += fmt("complete -c cuvet -n '{0}' -f -a {1} -d {2}\n", condition, command->get_name(),
                shellQuoted({command->get_description()}));
    const std::string inside = "__fish_seen_subcommand_from " + command->get_name();
    for (const CLI::Option* option : command->get_options()) {
      const std::string choices = choicesOf(*option);
      const std::string values = choices.empty() ? "" : fmt(" -x -a '{0}'", choices);
      const std::string name = option->get_lnames().empty() ? "" : " -l " + option->get_lnames().front();
      if (!name.empty() || !values.empty())
        text += fmt("complete -c cuvet -n '{0}'{1}{2} -d {3}\n", inside, name, values,
                    shellQuoted({option->get_description()}));
    }
    text += fishCompletion(*command, inside);
  }
  return text;
}

std::string roff(std::string text) {
  RE2::GlobalReplace(&text, "-", R"(\\-)");
  return "\\&" + text;
}

std::string manPage(const CLI::App& app, const Commands& commands) {
  std::string text =
      fmt(".TH CUVET 1 \"\" \"cuvet {0}\"\n.SH NAME\ncuvet \\- find where CUDA code will not build\n.SH SYNOPSIS\n.B "
          "cuvet\n"
          "COMMAND [OPTION...] [\\-\\- COMPILER\\-FLAG...]\n.SH DESCRIPTION\n{1}\n.SH COMMANDS\n",
          kVersion, roff(app.get_description()));
  for (const CLI::App* command : commands) {
    text += fmt(".SS cuvet {0}\n{1}.\n.PP\n.nf\n{2}\n.fi\n", command->get_name(), roff(command->get_description()),
                roff(command->get_footer()));
    for (const CLI::App* inner : command->get_subcommands({}))
      text += fmt(".TP\n.B {0}\n{1}\n", inner->get_name(), roff(inner->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (option != command->get_help_ptr())
        text += fmt(".TP\n.B {0}\n{1}\n", roff(option->get_name(true, true)), roff(option->get_description()));
    }
  }
  return text +
         ".SH EXIT STATUS\n0 nothing to report, or warnings only; 1 errors found; 2 bad usage or input; 3 no errors, "
         "but incomplete.\n"
         ".SH ENVIRONMENT\n.TP\n.B CUVET_CACHE_DIR\nThe cache of results.\n.TP\n.B CUVET_TOOLCHAIN_DIR\nThe toolchains "
         "that cuvet installs.\n"
         ".SH FILES\n.TP\n.B cuvet.toml\nThe project's targets and settings; cuvet init writes one.\n";
}

Action define(CLI::App& app) {
  auto what = std::make_shared<std::string>();
  app.add_option("WHAT", *what, "A shell to complete for, or man")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish", "man"}));
  return [what, &app](const Strings&) -> Expected<ExitStatus> {
    const CLI::App& root = *app.get_parent();
    const Commands commands = root.get_subcommands({});
    if (*what == "man") llvm::outs() << manPage(root, commands);
    if (*what == "bash") llvm::outs() << bashCompletion(commands);
    if (*what == "zsh") llvm::outs() << zshCompletion(commands);
    if (*what == "fish") llvm::outs() << fishCompletion(root, "__fish_use_subcommand");
    return ExitStatus::Clean;
  };
}

const Subcommand kGenerate(95, "generate", "Print shell completions or the manual page",
                           "source <(cuvet generate bash)", define);

}  // namespace
}  // namespace cuvet
