#include "probe_file/ids.hpp"

#include <map>
#include <set>

namespace clprobe::probe_file {
namespace {

constexpr std::size_t longest_piece = 80;

}  // namespace

std::string id_piece(std::string_view name) {
  std::string piece;
  for (const char c : text::lower(name.substr(0, longest_piece))) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_') {
      piece += c;
    } else if (!piece.empty() && !piece.ends_with('-')) {
      piece += '-';
    }
  }
  if (piece.ends_with('-')) piece.pop_back();
  return piece;
}

text::Strings made_unique(text::Strings pieces) {
  std::set<std::string> taken(pieces.begin(), pieces.end());
  std::map<std::string, std::size_t> last_numbers;
  for (auto& piece : pieces) {
    auto& number = last_numbers[piece];
    if (++number == 1) continue;
    while (!taken.insert(piece + "-" + std::to_string(number)).second) ++number;
    piece += "-" + std::to_string(number);
  }
  return pieces;
}

}  // namespace clprobe::probe_file
