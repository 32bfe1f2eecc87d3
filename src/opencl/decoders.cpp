#include "opencl/decoders.hpp"

#include <algorithm>

#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe::decode {
namespace {

constexpr std::size_t longest_string = 16384;

std::uint64_t bits_of(std::string_view bytes) {
  std::uint64_t bits = 0;
  bytes.copy(reinterpret_cast<char*>(&bits), sizeof bits);
  return bits;
}

Value each(std::string_view bytes, std::size_t size, const Decoder& decode_item) {
  constexpr std::size_t longest_list = 8192;
  Values list;
  for (; bytes.size() >= size && list.size() < longest_list; bytes.remove_prefix(size)) {
    list.push_back(decode_item(bytes.substr(0, size)));
  }
  return list;
}

}  // namespace

Value string(std::string_view bytes) {
  return text::valid_utf8(text::shortened(bytes.substr(0, bytes.find('\0')), longest_string));
}

Value number(std::string_view bytes) { return bits_of(bytes); }

Value boolean(std::string_view bytes) { return bits_of(bytes) != 0; }

Value sizes(std::string_view bytes) { return each(bytes, sizeof(std::size_t), number); }

Value numbers(std::string_view bytes) { return each(bytes, sizeof(cl_uint), number); }

Value string_pointers(std::string_view bytes) {
  return each(bytes, sizeof(const char*), [](std::string_view entry) {
    const auto* pointer =
        reinterpret_cast<const char*>(static_cast<std::uintptr_t>(bits_of(entry)));
    return string(pointer != nullptr ? pointer : "");
  });
}

Value packed_version(std::string_view bytes) {
  const auto packed = static_cast<cl_version>(bits_of(bytes));
  return text::format("{}.{}.{}", CL_VERSION_MAJOR(packed), CL_VERSION_MINOR(packed),
                      CL_VERSION_PATCH(packed));
}

Value names_with_versions(std::string_view bytes) {
  return each(bytes, sizeof(cl_name_version), [](std::string_view entry) {
    return Fields{{"name", string(entry.substr(sizeof(cl_version)))},
                  {"version", packed_version(entry)}};
  });
}

Decoder bit_field(std::vector<Named> bits) {
  return [bits = std::move(bits)](std::string_view bytes) -> Value {
    auto left = bits_of(bytes);
    Values names;
    for (const auto& bit : bits) {
      const auto mask = static_cast<std::uint64_t>(bit.value);
      if ((left & mask) != 0) names.emplace_back(bit.name);
      left &= ~mask;
    }
    if (left != 0) names.emplace_back(text::format("{:#x}", left));
    return names;
  };
}

Decoder one_of(std::vector<Named> choices) {
  return [choices = std::move(choices)](std::string_view bytes) -> Value {
    const auto bits = bits_of(bytes);
    for (const auto& choice : choices) {
      if (static_cast<std::uint64_t>(choice.value) == bits) return choice.name;
    }
    return text::format("{:#x}", bits);
  };
}

Decoder constants(std::size_t size, std::vector<Named> choices) {
  return [size, decode_item = one_of(std::move(choices))](std::string_view bytes) {
    std::size_t end = 0;
    while (end + size <= bytes.size() && bits_of(bytes.substr(end, size)) != 0) end += size;
    return each(bytes.substr(0, end), size, decode_item);
  };
}

Decoder members(Decoder decode_member, std::vector<const char*> names) {
  return [decode = std::move(decode_member), names = std::move(names)](std::string_view bytes) {
    Fields fields;
    for (std::size_t i = 0; i < names.size() && (i + 1) * sizeof(cl_uint) <= bytes.size(); ++i) {
      fields[names[i]] = decode(bytes.substr(i * sizeof(cl_uint), sizeof(cl_uint)));
    }
    return Value(std::move(fields));
  };
}

}  // namespace clprobe::decode
