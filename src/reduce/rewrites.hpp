#pragma once

#include <set>

#include "launch/test_file.hpp"
#include "reduce/shape.hpp"

namespace clprobe::reduce {

// A small change that keeps what a correct kernel means.
struct Rewrite {
  // In rising order of how much they change, or may cost.
  enum class Kind : std::uint8_t {
    initial_value,
    volatile_variable,
    spelling,
    no_inlining,
    inlining,
    no_unrolling,
    unrolling,
    no_vectorising,
    barrier,
    hoisting,
    volatile_hoisting,
    volatile_pointee,
    expression,
    // These slow a whole function, or hold only under a condition.
    vector_hint,
    constant_size,
    no_optimising,
    no_fence,
  };
  // Of the tokens from the first to the last.
  struct Change {
    Tokens tokens;
    std::string before;
    std::string after = {};
    bool replaces = false;
  };

  Kind kind;
  std::string description;  // as in "make 'sum' volatile"
  Token place;
  bool is_suspect = false;  // the reduced kernel has kept something of its line
  std::vector<Change> changes;
  std::string definition = {};  // whole lines that it needs at the top
};
using Rewrites = std::vector<const Rewrite*>;

// What the user's file holds, and what is known of its lines.
struct RewriteSource {
  using Lines = std::set<std::pair<std::string_view, std::size_t>>;

  std::string_view text;
  std::string_view name;  // by which the compiler knows the file
  Lines live;             // that the device compiles
  Lines suspect;          // that the reduced kernel has kept something of
  std::vector<launch::Launch> launches;
  std::string_view program = {};  // with its headers and options
  bool may_wait = false;          // one work-item for another
};

// In the order of the text, and outer ones first.
std::vector<Rewrite> rewrites_of(const RewriteSource& source);
// Any number of one kind can be made together.
struct Rewritten {
  std::string text;  // with as many lines as before
  std::string definitions;
  std::size_t first_line = 0;  // from 0: the one that those go before

  std::string whole() const;
};
Rewritten rewritten(std::string_view text, const Rewrites& rewrites);
// Against the text that it was made from.
std::string unified_diff(const std::string& name, std::string_view before, const Rewritten& after);

RewriteSource::Lines lines_of(const Tokens& tokens);

}  // namespace clprobe::reduce
