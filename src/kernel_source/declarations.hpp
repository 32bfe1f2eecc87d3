#pragma once

#include <optional>

#include "kernel_source/outline.hpp"
#include "kernel_source/rewriter.hpp"

// Functions and variables, as far as tokens show them. What a macro declares is not seen.
namespace clprobe::kernel_source {

// The tokens that are in no directive.
Code code_of(std::string_view source);

// Whether one of the tokens is among the words, or is a macro that holds one.
bool has_keyword(const Outline& outline, const Code& code, std::size_t start, std::size_t end,
                 std::string_view words);

// The word that a macro of one word stands for, or else the word itself.
std::string_view expansion_of(const Outline& outline, std::string_view word);

struct Declarator {
  std::size_t start = 0;
  std::size_t name = 0;
  std::size_t end = 0;  // at the ',', ';' or ')' that follows
  std::size_t dimensions = 0;
  bool is_pointer = false;
  bool is_initialised = false;
};

struct Declaration {
  std::size_t start = 0;  // of its type, which ends where its first declarator starts
  std::vector<Declarator> declarators;
};
std::optional<Declaration> declaration_at(const Code& code, std::size_t start);

struct Function {
  std::size_t start = 0;
  std::size_t name = 0;
  std::size_t body = 0;  // at its '{'
};
std::vector<Function> functions_in(const Code& code);

// Each starts with its type. One that is not understood has no name.
std::vector<Declarator> parameters_of(const Code& code, const Function& function);

// Those between two tokens, but none of a struct's members or of a for loop's head.
std::vector<Declaration> declarations_between(const Code& code, std::size_t start, std::size_t end);

}  // namespace clprobe::kernel_source
