#include "reduce/candidate.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "launch/values.hpp"
#include "os/files.hpp"
#include "reduce/layout.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

std::string_view lasting(std::string_view text) {
  static std::mutex mutex;
  static std::deque<std::string> texts;
  const std::lock_guard lock(mutex);
  return texts.emplace_back(text);
}

// Quotes may hold spaces, and each driver reads them in its own way.
text::Strings options_in(const std::string& options) {
  if (options.find_first_of("\"'\\") != std::string::npos) return {options};
  text::Strings all;
  for (const auto& word : text::words(options)) {
    const bool is_value = !all.empty() && (all.back() == "-D" || all.back() == "-I");
    (is_value ? all.back() : all.emplace_back()) += word;
  }
  return all;
}

std::string directive_for(const std::string& option) {
  const auto equals = option.find('=');
  return text::format("#define {} {}\n", option.substr(2, equals - 2),
                      equals == std::string::npos ? "1" : option.substr(equals + 1));
}

std::size_t weight_of(const Token& token) {
  // Inlining a macro is progress, however long that makes the code.
  constexpr std::size_t of_a_macro = 1U << 24U;
  constexpr std::size_t of_a_word = 16;
  if (is_directive(token)) return token.text.starts_with("#define") ? of_a_macro : 2 * of_a_word;
  if (token.kind != Token::Kind::number) return token.kind == Token::Kind::mark ? 3 : of_a_word;
  const auto value = integer_in(token);
  return 3 + (value ? std::bit_width(*value) : 4 + token.text.size());
}

std::size_t weight_of(const launch::Data& data) {
  const bool is_plain = data.fill != launch::Data::Fill::file;
  const bool is_zero =
      std::count(data.listed.begin(), data.listed.end(), 0) == std::ssize(data.listed);
  return std::bit_width(data.count) + (!is_plain ? 4 : is_zero ? 0 : 1);
}

}  // namespace

bool Candidate::can_drop_argument(std::size_t index) const {
  const auto& all = launch.value().arguments;
  return std::none_of(all.begin(), all.end(), [&](const launch::TestArgument& one) {
    return one.kind == launch::TestArgument::Kind::alias && one.same_as == index;
  });
}

void Candidate::drop_argument(std::size_t index) {
  auto& all = launch.value().arguments;
  all.erase(all.begin() + static_cast<std::ptrdiff_t>(index));
  origins.erase(origins.begin() + static_cast<std::ptrdiff_t>(index));
  for (auto& one : all) {
    one.index -= one.index > index ? 1 : 0;
    one.same_as -= one.same_as > index ? 1 : 0;
  }
}

Candidate candidate_of(const Test& test, std::string_view view, const std::string& folder) {
  Candidate made{.launch = test.launch};
  std::string source;
  for (auto& option : options_in(test.program->options)) {
    if (option.starts_with("-D") && !text::contains(option, " ")) {
      source += directive_for(option);
    } else {
      made.options.push_back(std::move(option));
    }
  }
  made.tokens = new_tokens(source);
  const auto own = new_tokens(view);
  made.tokens.insert(made.tokens.end(), own.begin(), own.end());
  if (!made.launch) return made;
  made.launch->name = made.launch->recorded_on = "";
  for (auto& argument : made.launch->arguments) {
    made.origins.push_back(argument.index);
    if (!argument.is_local() && argument.size() > 0) {
      const auto file = text::format("{}/input-{}", folder, argument.index);
      os::write_file(file, starting_bytes(argument, {}));
      const auto& data = argument.data();
      argument.input = launch::Data{data.type, data.count, launch::Data::Fill::file, {}, {}, file};
    }
    argument.expected = argument.recorded = std::nullopt;
    argument.unwritten.clear();
  }
  return made;
}

std::shared_ptr<const launch::TestProgram> program_of(const Candidate& candidate,
                                                      const launch::TestProgram& like,
                                                      std::string source) {
  return std::make_shared<const launch::TestProgram>(
      launch::TestProgram{like.has_header,
                          like.required,
                          {.content = std::move(source)},
                          text::join(candidate.options, " ")});
}

Test test_of(const Candidate& candidate, const launch::TestProgram& like) {
  return {program_of(candidate, like, laid_out(candidate.tokens)), candidate.launch};
}

std::optional<std::size_t> groups_in(const launch::Launch& launch) {
  if (launch.local.empty()) return std::nullopt;
  std::size_t groups = 1;
  for (std::size_t i = 0; i < launch.dimensions; ++i)
    groups *= (launch.global[i] - 1) / std::max<std::size_t>(launch.local[i], 1) + 1;
  return groups;
}

std::size_t weight_of(const Candidate& candidate) {
  auto weight = 8 * candidate.options.size();
  for (const auto& token : candidate.tokens) weight += weight_of(token);
  if (!candidate.launch) return weight;
  const auto& launch = *candidate.launch;
  for (const auto* sizes : {&launch.global, &launch.local, &launch.offset}) {
    for (const auto size : *sizes) weight += 4 * std::bit_width(size);
  }
  for (const auto& argument : launch.arguments)
    weight += argument.input ? weight_of(*argument.input) : 0;
  return weight;
}

std::size_t fingerprint_of(const Candidate& candidate) {
  auto all = text::join(candidate.options, " ");
  for (const auto& token : candidate.tokens) (all += ' ') += token.text;
  if (const auto& launch = candidate.launch) {
    for (const auto* sizes : {&launch->global, &launch->local, &launch->offset}) {
      for (const auto size : *sizes) all += text::format(" {}", size);
    }
    for (const auto& argument : launch->arguments) {
      if (const auto& data = argument.input)
        all += text::format(" {} {}", data->count, weight_of(*data));
    }
  }
  return std::hash<std::string>()(all);
}

Token copy_of(Token token) {
  token.text = lasting(token.text);
  return token;
}

Tokens copy_of(const Code& code, Span span) {
  Tokens tokens;
  for (auto i = span.start; i < span.end; ++i) tokens.push_back(copy_of(code[i]));
  return tokens;
}

Tokens new_tokens(std::string_view source) {
  const Code code(joined_operators(kernel_source::tokens_of(lasting(source))));
  Tokens tokens;
  for (std::size_t i = 0; i < code.size(); ++i) {
    auto& token = tokens.emplace_back(code[i]);
    if (token.directive == 0) continue;
    const auto name = i + 1;
    while (code[i + 1].directive == token.directive) ++i;
    token.text = lasting("#" + code.text(name, i + 1));
  }
  return tokens;
}

std::optional<std::uint64_t> integer_in(const Token& token) {
  if (token.kind != Token::Kind::number || token.is_floating_literal()) return std::nullopt;
  const bool is_hexadecimal = token.text.starts_with("0x") || token.text.starts_with("0X");
  const auto digits = token.text.substr(is_hexadecimal ? 2 : 0);
  std::uint64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value,
                  is_hexadecimal            ? 16
                  : digits.starts_with('0') ? 8
                                            : 10);
  return value;
}

Splice splice(const Code& code, Span span, std::string_view with) {
  return {code[span.start].text.data(), code[span.end - 1].text.data(),
          with.empty() ? Tokens() : new_tokens(with)};
}

bool make_splices(Tokens& tokens, const std::vector<Splice>& splices) {
  std::unordered_map<const char*, const Splice*> by_first;
  for (const auto& one : splices) by_first[one.first] = &one;
  Tokens changed;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const auto found = by_first.find(token->text.data());
    if (found == by_first.end()) {
      changed.push_back(*token);
      continue;
    }
    for (auto added : found->second->with) {
      added.file = token->file;
      added.line = token->line;
      changed.push_back(added);
    }
    token = std::find_if(token, tokens.end(), [&](const Token& later) {
      return later.text.data() == found->second->last;
    });
    if (token == tokens.end()) return false;
    by_first.erase(found);
  }
  if (by_first.empty()) tokens = std::move(changed);
  return by_first.empty();
}

}  // namespace clprobe::reduce
