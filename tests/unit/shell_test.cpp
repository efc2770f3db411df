#include "build/shell.h"

#include <random>

#include <gtest/gtest.h>

#include "build/database.h"
#include "support/files.h"
#include "support/process.h"

namespace cuvet {
namespace {

std::vector<Strings> wordsOf(StringRef script) {
  std::vector<Strings> commands;
  for (const ShellCommand& command : readShell(script, "/work")) commands.push_back(command.words);
  return commands;
}

template <class T>
T pick(std::mt19937& random, std::initializer_list<T> choices) {
  return *(choices.begin() + (random() % choices.size()));
}

/// A word of awkward characters, each quoted in one of the shell's three ways.
std::string awkwardWord(std::mt19937& random) {
  std::string word = "w";
  for (size_t count = random() % 6; count > 0; --count) {
    const char c = pick(random, {' ', ';', '&', '|', '(', ')', '<', '>', '#', '$', '`', '"', '\'', '\\', '*', 'x'});
    const auto style = random() % 3;
    if (style == 0 && c != '\'') {
      word += fmt("'{0}'", c);
    } else if (style == 1) {
      word += fmt("\"{0}{1}\"", StringRef("$`\"\\").contains(c) ? "\\" : "", c);
    } else {
      word += fmt("\\{0}", c);
    }
  }
  return word;
}

TEST(Shell, SplitsAScriptAsARealShellDoes) {
  std::mt19937 random(15);
  std::string script = "PAIR='one two'\n";
  for (int round = 0; round < 400; ++round) {
    std::string command = "show";
    for (size_t count = random() % 4; count > 0; --count) {
      command += pick(random, {" ", "\t", " \\\n "});
      command += pick<std::string>(random, {awkwardWord(random), awkwardWord(random), "$PAIR", "\"${PAIR}\"", "''"});
    }
    command += pick(random, {"", "", " 2>/dev/null", "</dev/null", " 2>&1"});
    script += fmt(pick(random, {"{0}", "{0}", "({0})", "{{ {0}; }"}), command);
    script += pick(random, {";", " && ", "&&", "\n", " # remark\n"});
  }
  script += "show\n";
  std::string ours;
  for (const Strings& words : wordsOf(script)) ours += fmt("[{0}]\n", llvm::join(words, "]["));
  const std::string show = "show() { printf '[%s]' show \"$@\"; echo; }\n";
  EXPECT_EQ(ours, llvm::cantFail(outputOf({"sh", "-c", show + script}, 20)));
}

TEST(Shell, FollowsFolders) {
  Strings folders;
  for (const ShellCommand& command : readShell("cd a; x; (cd b && x); x; sh -c 'cd /c; x'; env -C d x; x", "/work"))
    folders.push_back(command.folder);
  EXPECT_EQ(folders, (Strings{"/work/a", "/work/a/b", "/work/a", "/c", "/work/a/d", "/work/a"}));
}

TEST(Shell, MarksWhatItCannotExpand) {
  const auto commands = readShell("if t; then A=1; fi; nvcc $A `flags` -c $(ls) a.cu", "/work");
  EXPECT_EQ(commands.back().unexpanded, (std::vector<size_t>{1, 2, 4}));
}

TEST(Shell, EndsOnLoopsAndValuesThatRunAway) {
  std::string doubling = "A=xxxxxxxx;";
  for (int count = 0; count < 60; ++count) doubling += "A=$A$A;";
  EXPECT_EQ(readShell(doubling + "nvcc $A", "/").back().unexpanded, std::vector<size_t>{1});
}

TEST(BuildLog, NoSourceIsDroppedInSilence) {
  std::mt19937 random(15);
  const TemporaryFolder project = llvm::cantFail(TemporaryFolder::create());
  std::string log;
  Strings understood;
  Strings obscure;
  for (int number = 0; number < 300; ++number) {
    const std::string name = fmt("k{0}.cu", number);
    llvm::cantFail(writeAtomically(project / name, ""));
    const bool isPlain = random() % 3 != 0;
    (isPlain ? understood : obscure).push_back(realPath(project / name));
    const std::string program = isPlain
                                    ? pick(random, {"nvcc", "ccache nvcc", "A=1 /x/nvcc", "nice -n 5 nvcc", "hipcc"})
                                    : pick(random, {"./compile", "$CUDACC", "nvcc @absent", "nvcc -arch=eighty"});
    const std::string command = fmt(pick(random, {"{0} -c {1}", "{0} {1} -c -o x.o", "{0} -c \"{1}\""}), program, name);
    log += pick(random, {"", "[3/9] ", "  ", "+ ", "2>"});
    log += fmt(pick(random, {"{0}", "{0};echo done", "echo a&&{0}", "({0})", "{0}>log", "sh -c '{0}'", "{0}|tee log",
                             "if true; then {0}; fi", "cd . && {0} &"}),
               command);
    log += pick(random, {"\n", "\r\n", "\nit's a remark (with \"one quote\n"});
  }
  llvm::cantFail(writeAtomically(project / "build.log", log));
  const Database database = llvm::cantFail(readDatabase(realPath(project / "build.log"), project.path()));
  std::set<std::string> read;
  std::set<std::string> open;
  for (const CompileCommand& command : database.commands) read.insert(command.file);
  for (const Unanalyzed& entry : database.unreadable) open.insert(entry.file);
  EXPECT_EQ(read, std::set(understood.begin(), understood.end()));
  EXPECT_EQ(open, std::set(obscure.begin(), obscure.end()));
}

}  // namespace
}  // namespace cuvet
