#include "kernel_source/portions.hpp"

#include "kernel_source/declarations.hpp"
#include "text/strings.hpp"

namespace clprobe::kernel_source {

Portions::Portions(std::string_view view) {
  constexpr std::size_t kernels_in_each = 64;
  std::map<std::string_view, std::size_t> mentions;
  for (const auto& token : tokens_of(view)) ++mentions[token.text];
  const auto code = code_of(view);
  for (const auto& function : functions_in(code)) {
    const auto name = code[function.name].text;
    if (is_word_among(code[function.start], "kernel __kernel") && mentions[name] == 1)
      by_kernel_.emplace(name, by_kernel_.size() / kernels_in_each);
  }
  if (by_kernel_.size() <= 2 * kernels_in_each) by_kernel_.clear();
}

std::optional<std::size_t> Portions::of(std::string_view kernel) const {
  const auto found = by_kernel_.find(kernel);
  return found != by_kernel_.end() ? std::optional(found->second) : std::nullopt;
}

void Portions::cut(std::string& source, std::string& view, std::size_t portion) const {
  std::string kept_source;
  std::string kept_view;
  std::size_t done = 0;
  const auto keep = [&](std::size_t end, const std::string& more) {
    kept_source.append(source, done, end - done) += more;
    kept_view.append(view, done, end - done) += more;
  };
  const auto code = code_of(view);
  for (const auto& function : functions_in(code)) {
    const std::size_t start = code[function.start].text.data() - view.data();
    const std::size_t end = code[code.partner(function.body)].text.data() + 1 - view.data();
    const auto whole = std::string_view(source).substr(start, end - start);
    // A directive within it may matter to what follows.
    if (of(code[function.name].text).value_or(portion) == portion || text::contains(whole, "#"))
      continue;
    keep(start, std::string(text::count(whole, "\n"), '\n'));
    done = end;
  }
  keep(source.size(), "");
  source = std::move(kept_source);
  view = std::move(kept_view);
}

}  // namespace clprobe::kernel_source
