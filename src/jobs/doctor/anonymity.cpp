#include "jobs/doctor/anonymity.h"

#include <pwd.h>
#include <unistd.h>

#include <array>

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "support/files.h"

namespace cuvet {
namespace {

constexpr size_t kLongestShortName = 2;

struct Name {
  std::string text;
  const char* mask;
};

std::vector<Name> namesToHide() {
  Strings users;
  for (const char* variable : {"USER", "LOGNAME", "SUDO_USER"}) users.push_back(environment(variable).value_or(""));
  Strings homes = {environment("HOME").value_or("")};
  if (const passwd* user = getpwuid(getuid())) {
    users.emplace_back(user->pw_name);
    homes.emplace_back(user->pw_dir);
  }
  for (const StringRef home : homes) users.push_back(llvm::sys::path::filename(home.rtrim('/')).str());
  std::array<char, 256> machine{};
  gethostname(machine.data(), machine.size() - 1);

  std::vector<Name> names;
  for (const StringRef user : users) {
    // Accounts of a domain are spelt DOMAIN\name or name@domain.
    const StringRef alone = user.substr(user.rfind('\\') + 1).split('@').first;
    llvm::append_values(names, Name{user.str(), "<user>"}, Name{alone.str(), "<user>"});
  }
  for (const std::string& host : {std::string(machine.data()), environment("HOSTNAME").value_or("")})
    llvm::append_values(names, Name{host, "<host>"}, Name{StringRef(host).split('.').first.str(), "<host>"});
  llvm::erase_if(names, [](const Name& name) { return llvm::StringRef(name.text).trim(".").empty(); });
  return names;
}

std::string percentPattern(StringRef bytes) {
  std::string pattern;
  for (const char byte : bytes) pattern += "%(?:25)?" + llvm::toHex(StringRef(&byte, 1));
  return pattern;
}

std::string patternFor(StringRef name) {
  std::string pattern = "(?i)";
  while (!name.empty()) {
    const StringRef letter = name.take_front(llvm::getNumBytesForUTF8(name.front()));
    name = name.drop_front(letter.size());
    const bool separates = StringRef("-_. ").contains(letter);
    pattern += fmt("(?:{0}|{1}|{2})", separates ? "[-_. +]?" : RE2::QuoteMeta(letter.str()),
                   percentPattern(letter.lower()), percentPattern(letter.upper()));
  }
  return pattern;
}

bool isNumber(StringRef name) { return name.find_first_not_of("0123456789.") == StringRef::npos; }

/// Whether a match between these two texts is the name, and not a chance part of something else.
bool isTheName(StringRef name, StringRef before, StringRef after) {
  if (name.size() > kLongestShortName && !isNumber(name)) return true;
  const bool followsEscape = before.size() >= 3 && before[before.size() - 3] == '%';
  const char previous = before.empty() || followsEscape ? ' ' : before.back();
  const char next = after.empty() ? ' ' : after.front();
  if (!isNumber(name)) return !llvm::isAlpha(previous) && !llvm::isAlpha(next);
  const auto continuesVersion = [](char c) { return llvm::isDigit(c) || c == '.'; };
  return !continuesVersion(previous) && !continuesVersion(next);
}

}  // namespace

std::string anonymised(std::string text) {
  if (const std::string home = StringRef(environment("HOME").value_or("")).rtrim('/').str(); !home.empty())
    RE2::GlobalReplace(&text, fmt(R"((^|[^\w/.-]|-[IL]){0}($|[^\w.-]))", RE2::QuoteMeta(home)), R"(\1~\2)");
  // All names are found before any is replaced, since one may overlap another or be a part of a mask.
  std::vector<const char*> masks(text.size());
  for (const Name& name : namesToHide()) {
    const RE2 pattern(patternFor(name.text), RE2::Quiet);
    re2::StringPiece match;
    for (size_t from = 0; from < text.size() && pattern.Match(text, from, text.size(), RE2::UNANCHORED, &match, 1);) {
      const size_t begin = match.data() - text.data();
      if (isTheName(name.text, StringRef(text).take_front(begin), StringRef(text).drop_front(begin + match.size())))
        std::fill_n(masks.begin() + begin, match.size(), name.mask);
      from = begin + 1;
    }
  }
  std::string masked;
  for (const auto [index, mask] : llvm::enumerate(masks)) {
    if (mask == nullptr) {
      masked += text[index];
    } else if (index == 0 || masks[index - 1] != mask) {
      masked += mask;
    }
  }
  return masked;
}

}  // namespace cuvet
