#include "repro/c_text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe::c_text {
namespace {

using Kind = ElementType::Kind;

constexpr std::size_t always_listed = 8;
constexpr std::size_t longest_period = 256;

bool is_c_float(const ElementType& type) { return type.kind == Kind::floating && type.size > 2; }

std::string floating(double value, const ElementType& type) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  auto digits =
      type.size == 4 ? text::format("{}", static_cast<float>(value)) : text::format("{}", value);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return type.size == 4 ? digits + "f" : digits;
}

class Sequence {
 public:
  Sequence(std::string_view bytes, const ElementType& type)
      : bytes_(bytes), type_(type), size_(bytes.size() / type.size) {}

  std::size_t size() const { return size_; }
  std::uint64_t at(std::size_t index) const { return element_bits(bytes_, type_, index); }

  // The amount by which every element exceeds the one `period` before it, as its type wraps.
  std::uint64_t rise(std::size_t period, std::size_t index) const {
    return (at(index) - at(index - period)) << (64 - 8 * type_.size) >> (64 - 8 * type_.size);
  }
  bool recurs(std::size_t period) const {
    if (is_c_float(type_) && rise(period, period) != 0) return false;
    for (std::size_t i = period + 1; i < size_; ++i) {
      if (rise(period, i) != rise(period, period)) return false;
    }
    return true;
  }

  // Only where double arithmetic gives every element exactly.
  std::string floating_ramp() const {
    const double first = floating_value(at(0), type_);
    const double step = floating_value(at(1), type_) - first;
    for (std::size_t i = 0; i < size_; ++i) {
      const double value = floating_value(at(i), type_);
      const bool is_short = value * 1024 == std::trunc(value * 1024) && std::abs(value) < 0x1p40;
      if (value != first + step * static_cast<double>(i) || !is_short ||
          (value == 0 && std::signbit(value)))
        return {};
    }
    return text::format("{} + {} * (double)i", first, step);
  }

 private:
  std::string_view bytes_;
  const ElementType& type_;
  std::size_t size_;
};

// Unsigned arithmetic, which wraps, with small steps down written as such.
std::string plus(std::uint64_t step, const ElementType& type, std::string_view factor) {
  constexpr std::int64_t small = 65536;
  const auto signed_step = signed_value(step, type);
  if (step == 0) return {};
  const bool down = signed_step < 0 && signed_step > -small;
  const auto size = down ? static_cast<std::uint64_t>(-signed_step) : step;
  const auto* sign = down ? " - " : " + ";
  if (size == 1 && !factor.empty()) return sign + std::string(factor);
  return text::format("{}{}{}{}{}", sign, size, type.size == 8 ? "ull" : "u",
                      factor.empty() ? "" : " * ", factor);
}

}  // namespace

std::string string_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const char c : bytes) {
    if (c == '\n' || c == '\t' || c == '\r') {
      literal += c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r";
    } else if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) {  // no trigraphs
      literal.append("\\") += c;
    } else if (c < ' ' || c > '~') {
      literal += text::format("\\{:03o}", static_cast<unsigned>(static_cast<unsigned char>(c)));
    } else {
      literal += c;
    }
  }
  return literal + "\"";
}

text::Strings line_literals(std::string_view bytes) {
  text::Strings literals;
  do {
    const auto length = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
    literals.push_back(string_literal(bytes.substr(0, length)));
    bytes.remove_prefix(std::min(length, bytes.size()));
  } while (!bytes.empty());
  return literals;
}

std::string comment_text(std::string_view text) {
  auto safe = text::printable(text);
  for (const auto* pair : {"*/", "/*", "?\?/"}) {
    const std::string risky = pair;
    safe = text::replace_all(safe, risky, risky.substr(0, risky.size() - 1) + " " + risky.back());
  }
  return safe;
}

std::string number(std::uint64_t bits, const ElementType& type) {
  if (is_c_float(type)) return floating(floating_value(bits, type), type);
  if (type.kind == Kind::floating) return text::format("{:#06x}", bits);
  if (type.kind != Kind::signed_integer)
    return std::to_string(bits) + (bits >> 31U != 0 ? "u" : "");
  const auto value = signed_value(bits, type);
  // C has no negative literals, so these two would get a wider type.
  if (value == std::numeric_limits<std::int32_t>::min()) return "CL_INT_MIN";
  return value == std::numeric_limits<std::int64_t>::min() ? "CL_LONG_MIN" : std::to_string(value);
}

std::string numbers(std::string_view bytes, const ElementType& type) {
  const Sequence values(bytes, type);
  text::Strings each;
  for (std::size_t i = 0; i < values.size(); ++i) each.push_back(number(values.at(i), type));
  return text::join(each, ", ");
}

Recipe recipe_for(std::string_view bytes, const ElementType& type) {
  const Sequence values(bytes, type);
  if (values.size() <= always_listed) return {values.size()};
  if (values.recurs(1)) return {0, number(values.at(0), type) + plus(values.rise(1, 1), type, "i")};
  if (is_c_float(type)) {
    if (auto formula = values.floating_ramp(); !formula.empty()) return {0, std::move(formula)};
  }
  for (std::size_t period = 2; period <= std::min(values.size() / 2, longest_period); ++period) {
    if (!values.recurs(period)) continue;
    return {period,
            text::format("$[i - {}]{}", period, plus(values.rise(period, period), type, ""))};
  }
  return {values.size()};
}

text::Strings broken_into_lines(const std::string& statement, std::size_t columns) {
  text::Strings lines{""};
  std::string piece;
  bool in_string = false;
  for (std::size_t i = 0; i < statement.size(); ++i) {
    const char c = statement[i];
    piece += c;
    if (in_string && c == '\\') piece += statement[++i];
    if (c == '"') in_string = !in_string;
    if (i + 1 < statement.size() && (in_string || c != ',')) continue;
    if (!lines.back().empty() && lines.back().size() + piece.size() > columns)
      lines.emplace_back("   ");
    lines.back() += piece;
    piece.clear();
  }
  return lines;
}

}  // namespace clprobe::c_text
