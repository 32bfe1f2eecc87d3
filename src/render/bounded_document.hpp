#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clprobe {

// Text in sections, of which the items that matter most are kept if not all of it fits.
class BoundedDocument {
 public:
  enum class Weight : std::uint8_t { headline, finding, fact, note, evidence, background };

  // A section's opening and closing appear only if one of its items does.
  void begin_section(std::string opening, std::string closing = "\n");
  void add(Weight weight, std::string item);

  struct Text {
    std::string text;
    std::size_t items_left_out = 0;
  };
  Text within(std::size_t bytes) const;

 private:
  struct Section {
    std::string opening;
    std::string closing;
    std::size_t item_count = 0;
  };
  struct Item {
    Weight weight;
    std::size_t place;  // in its section
    std::size_t section;
    std::string text;
  };

  std::vector<Section> sections_;
  std::vector<Item> items_;
};

}  // namespace clprobe
