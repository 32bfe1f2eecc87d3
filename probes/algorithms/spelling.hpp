#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <map>

#include "probe/kit.hpp"

// An algorithm is a template, and a spelling takes one option from each of its axes. In a template:
//   a line that ends in "//? a !b" is kept only with the option a, and without b;
//   "//> a" and "//< a" end the first and last line of a block, which without a are left out;
//   words in capitals are replaced as the options say.
namespace clprobe::probes::algorithms {

struct Option {
  std::string name;   // a mark in templates, and a piece of ids
  std::string words;  // they complete "if it has ..."
  Source::Replacements replacements;
  std::vector<Need> needs;
  // How to change over to it. At most one option of an axis has any, so that the advice for one
  // fault never undoes that for another.
  std::string advice;
};
// The first option is the plain one, which ids leave out.
using Axis = std::vector<Option>;

struct Spelling;
using Numbers = std::vector<std::int64_t>;
// All that a kernel should store, for these inputs and groups of this width.
using Model = std::function<Numbers(const Numbers& in, std::size_t width, const Spelling&)>;

struct Algorithm {
  std::string name;
  std::string words;  // such as "a tree sum"
  text::EmbeddedFile body;
  // Workarounds are sought in this order, so the likeliest come first.
  std::vector<Axis> axes;
  Model model;
  std::size_t samples = 5;      // spellings in the default run
  text::Strings known_trouble;  // spellings that real drivers fail, and so are among them
  std::size_t inputs_per_item = 1;
  std::int64_t modulus = 101;  // of the inputs, so that floats stay exact; 0 gives all 32 bits
  bool is_square = false;      // its range has two dimensions
  bool is_in_place = false;    // its output starts as a copy of its input
  std::vector<Need> needs;
};

// Every spelling is launched in groups of this width. A GPU may run those in lockstep, so it gets
// the wider ones too. Where a device cannot have either, it gets narrower ones.
struct Widths {
  std::size_t usual;
  std::size_t wide;
  std::size_t least;  // at which every line of the kernel still runs
};

struct Spelling {
  const Algorithm* algorithm;
  std::vector<std::uint8_t> choices;  // for each axis

  const Option& option(std::size_t axis) const { return algorithm->axes[axis][choices[axis]]; }
  bool has(std::string_view option_name) const;
  // "doubling-float", or "plain".
  std::string name() const;
  std::string kernel_name() const;
  Widths widths() const;
  // The elements of its tile.
  std::size_t room() const;
  // The kernel and its helper, as a section under the kernel's name. A constant bound is `width`.
  std::string code(std::size_t width) const;
};

std::vector<Spelling> all_spellings(const Algorithm& algorithm);

// Chooses spellings so that each has options, and pairs of options, that earlier ones lack.
class Coverage {
 public:
  // Whether each is in the sample.
  std::vector<bool> sample(const std::vector<Spelling>& spellings);

 private:
  using Marks = std::bitset<128>;
  std::map<std::string, std::size_t> numbers_;  // of options
  std::array<Marks, Marks().size()> partners_;
};

const std::vector<Algorithm>& all_algorithms();

}  // namespace clprobe::probes::algorithms
