#include "kernel_source/branches.hpp"

#include <algorithm>
#include <set>

#include "text/format.hpp"

namespace clprobe::kernel_source {
namespace {

// Up to the condition that it stands for.
std::string answer_to(std::string_view directive, bool is_taken) {
  return text::format("{} {:d} /* clprobe has answered: ", directive, is_taken);
}

// What the specification or a driver may define. The optimiser's own macros belong to the build.
bool is_macro_of_device(const Token& token) {
  return is_word_among(token,
                       "_* cl_* CL_* CLK_* FP_* M_* FLT_* DBL_* HALF_* POCL* CLANG* LLVM*") &&
         !is_word_among(token, "__OPTIMIZE* __NO_INLINE__");
}

}  // namespace

Branches::Branches(std::string_view source) : source_(source), code_(tokens_of(source)) {
  for (std::size_t i = 0; i < code_.size(); ++i) {
    const auto number = code_[i].directive;
    if (number == 0) continue;
    const auto start = i;
    while (code_[i + 1].directive == number) ++i;
    if (i > start &&
        directives_.emplace_back(Directive{code_[start + 1].text, start, i + 1}).opens_branch())
      ++count_;
  }
}

std::string Branches::inquiry() const {
  auto program = text::format("__kernel void {}(__global int* clprobe_taken) {{\n", inquiry_kernel);
  std::size_t branch = 0;
  for (const auto& directive : directives_) {
    const auto name = directive.name;
    if (directive.opens_branch() || name == "endif" || name == "define" || name == "undef")
      program += code_.text(directive.start, directive.end) + "\n";
    if (directive.opens_branch()) program += text::format("clprobe_taken[{}] = 1;\n", branch++);
  }
  return program + "}\n";
}

std::string Branches::live(const std::vector<bool>& taken) const {
  std::string view(source_);
  const auto blank = [&](const char* from, const char* to) {
    std::replace_if(
        view.begin() + (from - source_.data()), view.begin() + (to - source_.data()),
        [](char c) { return c != '\n' && c != '\r'; }, ' ');
  };
  std::vector<bool> is_live{true};
  std::size_t branch = 0;
  const auto* done = source_.data();
  for (const auto& directive : directives_) {
    if (!directive.opens_branch() && directive.name != "endif") continue;
    const auto last = code_[directive.end - 1].text;
    const auto* end = last.data() + last.size();
    blank(is_live.back() ? code_[directive.start].text.data() : done, end);
    if (!directive.name.starts_with("if") && is_live.size() > 1) is_live.pop_back();
    if (directive.opens_branch()) is_live.push_back(taken.at(branch++));
    done = end;
  }
  return view;
}

std::string Branches::portable(const std::vector<bool>& taken) const {
  Rewriter rewriter(source_, source_);
  std::set<std::string_view> derived;  // the program's macros that stand for those of the device
  std::size_t branch = 0;
  for (const auto& directive : directives_) {
    const auto start = directive.start + 2;
    bool asks = false;
    for (auto i = start; i < directive.end; ++i)
      asks = asks || is_macro_of_device(code_[i]) || derived.contains(code_[i].text);
    if (directive.name == "define" && asks) derived.insert(code_[start].text);
    if (!directive.opens_branch()) continue;
    const bool is_taken = taken.at(branch++);
    if (!asks || directive.name == "else") continue;
    rewriter.replace(code_[start - 1],
                     answer_to(directive.name[0] == 'i' ? "if" : "elif", is_taken) +
                         code_.text(start - 1, directive.end) + " */");
    for (auto i = start; i < directive.end; ++i) rewriter.replace(code_[i], "");
  }
  return rewriter.result();
}

std::string with_own_conditions(std::string_view source) {
  std::string own(source);
  for (const auto& answer : {answer_to("elif", false), answer_to("elif", true),
                             answer_to("if", false), answer_to("if", true)}) {
    for (auto at = own.find(answer); at != own.npos; at = own.find(answer, at)) {
      if (const auto end = own.find(" */", at); end != own.npos) own.erase(end, 3);
      own.erase(at, answer.size());
    }
  }
  return own;
}

}  // namespace clprobe::kernel_source
