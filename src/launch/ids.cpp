#include "launch/ids.hpp"

#include <map>
#include <set>

namespace clprobe::launch {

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

}  // namespace clprobe::launch
