#pragma once

#include "launch/test_file.hpp"
#include "reduce/shape.hpp"

namespace clprobe::reduce {

// A program, and how to launch it. A fault of the build needs no launch.
struct Test {
  std::shared_ptr<const launch::TestProgram> program;
  std::optional<launch::Launch> launch;
};

// A test on its way down. Each directive is one token. Every token has text of its own, by whose
// address an edit finds it again after other edits.
struct Candidate {
  Tokens tokens;
  text::Strings options;
  std::optional<launch::Launch> launch;
  std::vector<std::size_t> origins;  // of its arguments, among those that it started with

  std::string_view kernel() const { return launch ? launch->kernel : std::string_view(); }
  // False if another argument is the same memory.
  bool can_drop_argument(std::size_t index) const;
  void drop_argument(std::size_t index);
};

// `view` is the source without the branches that are not taken. -D options become directives, and
// the inputs are written into the folder.
Candidate candidate_of(const Test& test, std::string_view view, const std::string& folder);
// Both have the requirements of `like`.
std::shared_ptr<const launch::TestProgram> program_of(const Candidate& candidate,
                                                      const launch::TestProgram& like,
                                                      std::string source);
Test test_of(const Candidate& candidate, const launch::TestProgram& like);

// None if the driver chooses their size.
std::optional<std::size_t> groups_in(const launch::Launch& launch);

// It falls with the tokens, the numbers among them, the work sizes and the data.
std::size_t weight_of(const Candidate& candidate);
std::size_t fingerprint_of(const Candidate& candidate);

// With text of its own, which lasts as long as the process.
Token copy_of(Token token);
Tokens copy_of(const Code& code, Span span);
Tokens new_tokens(std::string_view source);
// None unless it is an integer literal.
std::optional<std::uint64_t> integer_in(const Token& token);

// Replaces the tokens from `first` to `last`.
struct Splice {
  const char* first = nullptr;
  const char* last = nullptr;
  Tokens with;
};
Splice splice(const Code& code, Span span, std::string_view with = "");
// Makes all of them or, if a token has gone, none. They must not overlap.
bool make_splices(Tokens& tokens, const std::vector<Splice>& splices);

// One step towards a smaller case.
struct Cut {
  std::vector<Splice> splices;
  std::function<void(Candidate&)> also = {};  // for what is not a token
  std::string name = {};                      // which tells one `also` from another
};
using Cuts = std::vector<Cut>;

}  // namespace clprobe::reduce
