#include "target/overloads.hpp"

#include <optional>
#include <set>

#include "kernel_source/declarations.hpp"
#include "kernel_source/features.hpp"

namespace clprobe::target {
namespace {

using kernel_source::Code;
using kernel_source::Declarator;
using kernel_source::Definition;
using kernel_source::Function;
using kernel_source::Outline;
using kernel_source::Token;

constexpr std::string_view type_qualifiers =
    "const volatile restrict __restrict signed unsigned global __global local __local";

// Reads every branch of a source, since any of them may declare a name anew.
class TypeReader {
 public:
  TypeReader(std::string_view source, const Code& certain, const Outline& outline)
      : code_(kernel_source::code_of(source)), outline_(outline) {
    for (std::size_t i = 0; i < certain.size(); ++i) certain_.insert(certain[i].text.data());
  }

  std::vector<std::pair<std::string, Token>> uses() const {
    std::vector<std::pair<std::string, Token>> found;
    for (const auto& function : kernel_source::functions_in(code_)) {
      for (auto i = function.name; i < code_.partner(function.body); ++i) {
        if (!code_.is_word(i) || !is_certain(i, i + 2)) continue;
        if (auto feature = feature_at(i, function); !feature.empty())
          found.emplace_back(std::move(feature), code_[i]);
      }
    }
    return found;
  }

 private:
  std::string feature_at(std::size_t at, const Function& function) const {
    const auto word = meaning_of(code_[at]);
    if (is_word_among(word, "atomic_long atomic_ulong")) return feature_behind(word);
    if (is_word_among(word, "read_write __read_write") &&
        is_word_among(meaning_of(code_[at + 1]), "image?d_*t"))
      return "__opencl_c_read_write_images";
    if (code_[at + 1] != "(" ||
        !is_word_among(word,
                       "atom_add atom_sub atom_inc atom_dec atom_xchg atom_cmpxchg "
                       "atom_min atom_max atom_and atom_or atom_xor") ||
        !points_to_long(at + 2, function))
      return "";
    return features_overloading(word, {Token{Token::Kind::word, "long"}}).front();
  }

  bool is_certain(std::size_t start, std::size_t end) const {
    for (auto i = start; i < end; ++i) {
      if (!certain_.contains(code_[i].text.data())) return false;
    }
    return true;
  }

  // Follows macros of one word, and plain typedefs. Nothing if the source may give the word any
  // other meaning.
  Token meaning_of(Token word) const {
    constexpr std::size_t deepest = 8;
    for (std::size_t depth = 0; outline_.defines(word.text); ++depth) {
      const auto found = outline_.named(word.text);
      // Where an #if leaves out the definition of such a word, it still has a meaning.
      const bool is_predefined = is_built_in(word) ||
                                 !kernel_source::scalar_of(word.text).empty() ||
                                 is_word_among(word, "*read_only *write_only *read_write");
      if (is_predefined || found.size() > 1 || found.front()->depends_on_device || depth == deepest)
        return {};
      auto tokens = found.front()->tokens;
      if (found.front()->kind != Definition::Kind::macro) {
        if (tokens.size() < 4 || tokens.front() != "typedef") return {};
        tokens = {tokens.begin() + 1, tokens.end() - 2};
      }
      if (tokens.size() == 2 && tokens.front() == "unsigned") tokens.erase(tokens.begin());
      if (tokens.size() != 1) return {};
      word = tokens.front();
    }
    return word;
  }

  // Whether these tokens are a 64-bit integer, with nothing else but qualifiers.
  bool spells_long(std::size_t start, std::size_t end) const {
    bool is_long = false;
    for (auto i = start; i < end; ++i) {
      const auto word = meaning_of(code_[i]);
      if (is_word_among(word, "long ulong")) {
        is_long = true;
      } else if (code_[i] != "*" && word != "int" && !is_word_among(word, type_qualifiers)) {
        return false;
      }
    }
    return is_long && is_certain(start, end);
  }

  // Of the argument that starts there: a cast, or one of p, p + i, &p[i] and &x.
  bool points_to_long(std::size_t start, const Function& function) const {
    const auto end = code_.find(start, ",");
    if (!is_certain(start, end) || code_.find(start, "?") < end) return false;
    if (code_[start] == "(") {
      const auto closing = code_.partner(start);
      return code_[closing - 1] == "*" && spells_long(start + 1, closing);
    }
    const bool takes_address = code_[start] == "&";
    const auto name = takes_address ? start + 1 : start;
    auto after = name + 1;
    while (code_[after] == "[") after = code_.partner(after) + 1;
    if (after != end && code_[after] != "+") return false;
    const auto declared = long_named(name, function);
    // In "i + p" it is the other operand that points.
    return declared && (takes_address ||
                        (after == name + 1 && (declared->is_pointer || declared->dimensions > 0)));
  }

  // The function's only declaration of that name, if it is in scope and has a 64-bit type.
  std::optional<Declarator> long_named(std::size_t use, const Function& function) const {
    const auto name = code_[use].text;
    if (!code_.is_word(use) || outline_.defines(name)) return std::nullopt;
    std::vector<std::optional<Declarator>> all;
    for (const auto& one : kernel_source::parameters_of(code_, function)) {
      if (code_[one.name].text != name) continue;
      all.push_back(spells_long(one.start, one.name) ? std::optional(one) : std::nullopt);
    }
    for (auto i = function.body + 1; i < use; ++i) {
      const auto& before = code_[i - 1];
      const bool is_in_head = before == "(" && code_[i - 2] == "for";
      if (!is_in_head && before != ";" && before != "{" && before != "}") continue;
      const auto declaration = kernel_source::declaration_at(code_, i);
      if (!declaration) continue;
      for (const auto& one : declaration->declarators) {
        if (code_[one.name].text != name) continue;
        const bool is_long = !is_in_head && code_.find(i, "}") > use &&
                             spells_long(i, declaration->declarators.front().start);
        all.push_back(is_long ? std::optional(one) : std::nullopt);
      }
    }
    return all.size() == 1 ? all.front() : std::nullopt;
  }

  Code code_;
  const Outline& outline_;
  std::set<const char*> certain_;  // where those tokens stand in the source
};

}  // namespace

std::vector<std::pair<std::string, Token>> overloads_needed(std::string_view source,
                                                            const Code& certain,
                                                            const Outline& outline) {
  // A header that is not there may define any of these names.
  if (outline.has_gaps()) return {};
  return TypeReader(source, certain, outline).uses();
}

}  // namespace clprobe::target
