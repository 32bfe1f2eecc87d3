#include "target/metadata.hpp"

#include <algorithm>
#include <set>

#include "text/format.hpp"

namespace clprobe::target {
namespace {

// Both compilers describe kernels in YAML, and write only its block style.
class Metadata {
 public:
  // The document that starts with these characters, in an output that holds other things too.
  static Value in(std::string_view output, std::string_view start) {
    const auto at = output.rfind(start);
    if (at == output.npos) return {};
    Metadata reader;
    for (const auto line : text::lines(output.substr(at, output.find("\n...", at) - at))) {
      if (!text::trim(line).empty() && !line.starts_with("---")) reader.lines_.emplace_back(line);
    }
    return reader.block();
  }

 private:
  static Value scalar(std::string_view words) {
    words = text::trim(words.starts_with("!str ") ? words.substr(5) : words);
    if (words.size() > 1 && words.starts_with('\'')) return words.substr(1, words.size() - 2);
    auto value = Value::parse(words, nullptr, false);
    return value.is_number() || value.is_array() ? std::move(value) : Value(words);
  }

  std::size_t indent() const { return lines_[next_].find_first_not_of(' '); }
  bool has_line() const { return next_ < lines_.size() && indent() != std::string::npos; }

  Value block() {
    if (!has_line()) return {};
    const auto own = indent();
    Values items;
    Fields fields;
    while (has_line() && indent() == own) {
      auto& line = lines_[next_];
      if (line.compare(own, 2, "- ") == 0) {
        line[own] = ' ';
        items.push_back(block());
        continue;
      }
      ++next_;
      const auto colon = line.find(':');
      if (colon == line.npos) return scalar(line);
      const bool has_block = has_line() && indent() > own;
      fields[line.substr(own, colon - own)] =
          has_block ? block() : scalar(text::trim(std::string_view(line).substr(colon + 1)));
    }
    return items.empty() ? Value(std::move(fields)) : Value(std::move(items));
  }

  text::Strings lines_;
  std::size_t next_ = 0;
};

Value entry_of(const Value& object, const char* name) {
  return object.contains(name) ? object[name] : Value();
}

std::uint64_t number_of(const Value& object, const char* name) {
  const auto value = entry_of(object, name);
  return value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
}

std::vector<std::size_t> sizes_of(const Value& object, const char* name) {
  std::vector<std::size_t> sizes;
  for (const auto& size : entry_of(object, name)) {
    if (size.is_number_unsigned()) sizes.push_back(size.get<std::size_t>());
  }
  return sizes;
}

// As in "kernel blur  compiled SIMD32 allocated 128 regs and spilled around 215".
std::uint64_t spills_in(std::string_view log, const std::string& kernel) {
  std::uint64_t spills = 0;
  for (const auto line : text::lines(log)) {
    if (text::glob_matches("*kernel " + kernel + " *spilled around *", line))
      spills = text::numbers_in(std::string(line) + " 0").rbegin()[1];
  }
  return spills;
}

}  // namespace

std::vector<KernelResources> kernels_in_amd_assembly(std::string_view assembly) {
  std::vector<KernelResources> all;
  for (const auto& kernel : entry_of(Metadata::in(assembly, "---\namdhsa."), "amdhsa.kernels")) {
    if (!kernel.is_object()) continue;
    all.push_back({.name = to_text(entry_of(kernel, ".name")),
                   .required_group = sizes_of(kernel, ".reqd_workgroup_size"),
                   .local_bytes = number_of(kernel, ".group_segment_fixed_size"),
                   .private_bytes = number_of(kernel, ".private_segment_fixed_size"),
                   // Scalar registers spill into vector registers, which costs little.
                   .spills = number_of(kernel, ".vgpr_spill_count"),
                   .sub_group_size = number_of(kernel, ".wavefront_size")});
    if (const auto limit = number_of(kernel, ".max_flat_workgroup_size"); limit > 0)
      all.back().group_limit = limit;
  }
  return all;
}

text::Strings undefined_in_amd_assembly(std::string_view assembly) {
  std::set<std::string> used;
  for (auto at = assembly.find("rel32@lo"); at != assembly.npos;
       at = assembly.find("rel32@lo", at + 1)) {
    const auto start = assembly.rfind(' ', at) + 1;
    used.emplace(assembly.substr(start, assembly.find('@', start) - start));
  }
  std::erase_if(used, [&](const std::string& name) {
    return text::contains(assembly, "\n" + name + ":") ||
           text::contains(assembly, "comm\t" + name + ",") ||
           text::contains(assembly, ".set " + name + ",");
  });
  return {used.begin(), used.end()};
}

std::vector<KernelResources> kernels_in_intel_binary(std::string_view binary,
                                                     std::string_view log) {
  std::vector<KernelResources> all;
  for (const auto& kernel : entry_of(Metadata::in(binary, "---\nversion:"), "kernels")) {
    const auto name = to_text(entry_of(kernel, "name"));
    if (!kernel.is_object() || name == "Intel_Symbol_Table_Void_Program") continue;
    const auto execution = entry_of(kernel, "execution_env");
    const auto width = std::max<std::uint64_t>(number_of(execution, "simd_size"), 1);
    all.push_back({.name = name,
                   .required_group = sizes_of(execution, "required_work_group_size"),
                   .local_bytes = number_of(execution, "slm_size"),
                   .spills = spills_in(log, name),
                   .sub_group_size = width});
    for (const auto& buffer : entry_of(kernel, "per_thread_memory_buffers")) {
      const bool is_per_item = entry_of(buffer, "is_simt_thread") == "true";
      all.back().private_bytes += number_of(buffer, "size") / (is_per_item ? 1 : width);
    }
  }
  return all;
}

text::Strings undefined_in_intel_binary(std::string_view binary) {
  if (!binary.starts_with("\177ELF\2\1")) return {};  // of 64 bits, and little-endian
  const auto number = [&](std::uint64_t at, std::size_t size) {
    std::uint64_t value = 0;
    while (at < binary.size() && size > 0 && size-- <= binary.size() - at)
      value = value << 8U | static_cast<unsigned char>(binary[at + size]);
    return value;
  };
  constexpr std::size_t section_bytes = 64;
  constexpr std::size_t symbol_bytes = 24;
  constexpr std::size_t symbol_table = 2;
  const auto section = [&](std::uint64_t i) { return number(40, 8) + i * section_bytes; };
  const auto start_of = [&](std::uint64_t i) { return number(section(i) + 24, 8); };
  text::Strings names;
  for (std::uint64_t i = 0, count = number(60, 2); i < count; ++i) {
    if (number(section(i) + 4, 4) != symbol_table) continue;
    const auto strings = start_of(number(section(i) + 40, 4));
    const auto end =
        std::min<std::uint64_t>(start_of(i) + number(section(i) + 32, 8), binary.size());
    // The first symbol is a placeholder, and one in section 0 is undefined.
    for (auto at = start_of(i) + symbol_bytes; at < end; at += symbol_bytes) {
      const auto name =
          binary.substr(std::min<std::uint64_t>(strings + number(at, 4), binary.size()));
      if (number(at + 6, 2) == 0) names.emplace_back(name.substr(0, name.find('\0')));
    }
  }
  return names;
}

}  // namespace clprobe::target
