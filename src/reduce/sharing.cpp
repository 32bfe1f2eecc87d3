#include "reduce/sharing.hpp"

#include <set>

#include "reduce/layout.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

std::string with_suffix(const Tokens& tokens, const std::string& suffix) {
  const Shape shape(tokens);
  std::set<std::size_t> places;
  for (const auto& item : shape.items) {
    for (const auto name : shape.names_of(item))
      places.insert(shape.places_of(name).begin(), shape.places_of(name).end());
  }
  auto renamed = tokens;
  for (const auto place : places) {
    auto& token = renamed[place];
    if (!is_directive(token)) token = copy_of({token.kind, std::string(token.text) + suffix});
  }
  return laid_out(renamed);
}

}  // namespace

// A pragma outside a function also holds for the candidates that follow.
std::optional<std::string> terms_of_sharing(const Candidate& candidate) {
  auto terms = text::join(candidate.options, " ");
  for (const auto& token : candidate.tokens) {
    if (!is_directive(token) || token.text.starts_with("#pragma unroll")) continue;
    if (!token.text.starts_with("#pragma")) return std::nullopt;
    terms += token.text;
  }
  return terms;
}

SharedSource shared_source_of(const std::vector<const Candidate*>& candidates) {
  SharedSource shared;
  std::map<std::string, std::string> suffixes;  // by code
  for (const auto* candidate : candidates) {
    std::string code;
    for (const auto& token : candidate->tokens) (code += token.text) += ' ';
    const auto [known, is_new] =
        suffixes.try_emplace(std::move(code), text::format("_copy{}", suffixes.size()));
    if (is_new) shared.text += with_suffix(candidate->tokens, known->second);
    shared.kernels.push_back(std::string(candidate->kernel()) + known->second);
  }
  if (suffixes.size() > 1) return shared;
  // Such as cuts of the data, for which the driver then has nothing to build.
  const auto& first = *candidates.front();
  return {laid_out(first.tokens), {candidates.size(), std::string(first.kernel())}};
}

}  // namespace clprobe::reduce
