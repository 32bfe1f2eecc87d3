#include "kernel_source/struct_layout.hpp"

#include <algorithm>

#include "kernel_source/declarations.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

constexpr std::size_t deepest_type = 8;
constexpr std::size_t most_scalars = 4096;

std::size_t rounded_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

TypeLayout layout_of_vector(std::string_view type) {
  const auto scalar = scalar_of(type);
  const std::size_t size = scalar.ends_with("char")                        ? 1
                           : scalar.ends_with("short") || scalar == "half" ? 2
                           : scalar.ends_with("int") || scalar == "float"  ? 4
                                                                           : 8;
  const auto numbers = text::numbers_in(type);
  const auto width = numbers.empty() ? 1 : std::clamp<std::size_t>(numbers.front(), 1, 16);
  TypeLayout layout{size * (width == 3 ? 4 : width)};
  layout.alignment = layout.size;
  for (std::size_t i = 0; i < width; ++i)
    layout.scalars.push_back({i * size, scalar, width > 1 ? text::format(".s{:x}", i) : ""});
  return layout;
}

class Layouts {
 public:
  explicit Layouts(const Outline& outline) : outline_(outline) {}

  std::optional<TypeLayout> of(std::string_view name, std::size_t depth) const {
    name = expansion_of(outline_, name);
    if (!scalar_of(name).empty()) return layout_of_vector(name);
    if (depth == deepest_type) return std::nullopt;
    for (const auto* definition : outline_.named(name)) {
      const Code code(definition->tokens);
      if (definition->kind != Definition::Kind::declaration ||
          code.has_any(0, code.size(), "union enum __attribute__"))
        return std::nullopt;
      if (const auto brace = code.find(0, "{"); brace < code.size())
        return of_members(code, brace, depth);
      if (code[0] == "typedef" && code[code.size() - 2] == name && code.is_word(code.size() - 3) &&
          code[code.size() - 3] != name)
        return of(code[code.size() - 3].text, depth + 1);
    }
    return std::nullopt;
  }

 private:
  std::optional<TypeLayout> of_members(const Code& code, std::size_t brace,
                                       std::size_t depth) const {
    TypeLayout layout;
    for (auto i = brace + 1; i < code.partner(brace);) {
      const auto declaration = declaration_at(code, i);
      if (!declaration) return std::nullopt;
      const auto word = code[declaration->declarators.front().start - 1].text;
      const auto type = of(word == "unsigned" ? "uint" : word, depth + 1);
      for (const auto& member : declaration->declarators) {
        if (!type || member.is_pointer || !add(layout, *type, code, member)) return std::nullopt;
        i = member.end + 1;
      }
    }
    layout.size = rounded_up(layout.size, layout.alignment);
    return layout.size > 0 ? std::optional(layout) : std::nullopt;
  }

  bool add(TypeLayout& layout, const TypeLayout& type, const Code& code,
           const Declarator& member) const {
    std::size_t count = 1;
    for (auto i = member.name + 1; i < member.end; i += 3) {
      const auto length = expansion_of(outline_, code[i + 1].text);
      if (code[i + 2] != "]" || length.find_first_not_of("0123456789") != length.npos) return false;
      count *= std::min<std::size_t>(text::numbers_in(length).at(0), most_scalars + 1);
      if (count > most_scalars) return false;
    }
    layout.alignment = std::max(layout.alignment, type.alignment);
    layout.size = rounded_up(layout.size, type.alignment);
    for (std::size_t i = 0; i < count && layout.scalars.size() <= most_scalars; ++i) {
      const auto index = member.dimensions > 0 ? text::format("[{}]", i) : "";
      for (const auto& [offset, scalar, path] : type.scalars) {
        layout.scalars.push_back({layout.size + offset, scalar,
                                  text::format(".{}{}{}", code[member.name].text, index, path)});
      }
      layout.size += type.size;
    }
    return layout.scalars.size() <= most_scalars;
  }

  const Outline& outline_;
};

}  // namespace

std::optional<TypeLayout> layout_of(const Outline& outline, std::string_view type) {
  return Layouts(outline).of(type, 0);
}

}  // namespace clprobe::kernel_source
