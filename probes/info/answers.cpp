#include "info/answers.hpp"

#include <algorithm>
#include <cstring>

namespace clprobe::probes::info {
namespace {

bool is_of_platform(Named property) {
  return std::string_view(property.name).starts_with("CL_PLATFORM_");
}

const Value& claim_of(Fixture& test, Named property) {
  const auto* claim = test.claims().find(property.name);
  if (claim == nullptr)
    throw ClaimMissing(text::format("the driver gave no answer to {}", property.name));
  return *claim;
}

// The reproducers' helper of this name works out the same number.
Host<cl_uint> worked_out(Fixture& test, const char* helper, const std::vector<Operand>& arguments,
                         std::size_t number) {
  auto result = test.single<cl_uint>("found");
  const auto narrow = static_cast<cl_uint>(number);
  std::memcpy(result.address(), &narrow, sizeof narrow);
  test.note_helper(helper, arguments, result);
  return result;
}

std::string_view up_to_zero(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

// With a version of 0, whichever version it has.
std::size_t entries_named(std::string_view array, std::string_view name, Version wanted) {
  std::size_t count = 0;
  for (cl_name_version entry{}; array.size() >= sizeof entry; array.remove_prefix(sizeof entry)) {
    std::memcpy(&entry, array.data(), sizeof entry);
    const auto found = version(CL_VERSION_MAJOR(entry.version), CL_VERSION_MINOR(entry.version));
    if (up_to_zero({entry.name, sizeof entry.name}) == name && (wanted == 0 || found == wanted))
      ++count;
  }
  return count;
}

}  // namespace

Need programmable() {
  return {"a type other than CUSTOM", [](const Claims& claims) {
            return !claims.lists("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CUSTOM");
          }};
}

Need full_profile() {
  return {"the full profile", [](const Claims& claims) { return !claims.is_embedded(); }};
}

Host<std::size_t> ask_into(Fixture& test, Named property, const Span& answer, std::size_t room) {
  const Host<unsigned char> into(answer, 0, answer.size());
  auto size = test.size_variable();
  if (is_of_platform(property)) {
    test.call(cl::GetPlatformInfo, test.platform(), property, room, into, size);
    return size;
  }
  claim_of(test, property);
  test.expect_success(test.try_call(cl::GetDeviceInfo, test.device(), property, room, into, size),
                      text::format("asking for {} with room for {} bytes", property.name, room));
  return size;
}

void expect_truth(Fixture& test, const Truth& truth, bool expected, const std::string& complaint) {
  test.phrase_next(complaint);
  test.expect_all(truth, expected ? 1 : 0, complaint);
}

Truth has_any_bit(Fixture& test, const Span& number, Named bits) {
  const auto value = Operand::value_of(number);
  const bool has_one = (value.as<std::uint64_t>() & static_cast<std::uint64_t>(bits.value)) != 0;
  return worked_out(test, "has_any_bit", {value, bits}, has_one ? 1 : 0);
}

Listing::Listing(Fixture& test, Named property) : test_(test), property_(property) {
  constexpr std::size_t spare = 4096;
  auto room = spare;
  if (!is_of_platform(property)) {
    const auto* entries = held<Values>(&claim_of(test, property));
    is_array_ = entries != nullptr;
    room += is_array_ ? entries->size() * sizeof(cl_name_version)
                      : test.claims().text(property.name).size();
  }
  bytes_ = test.host(std::vector<unsigned char>(room + 1), is_array_ ? "entries" : "words");
  size_ = ask_into(test, property, bytes_, room);
}

text::Strings Listing::names() const {
  const auto& claim = claim_of(test_, property_);
  if (!is_array_) return text::words(text::replace_all(to_text(claim), ";", " "));
  text::Strings names;
  for (const auto& entry : *held<Values>(&claim))
    names.push_back(Claims(*held<Fields>(&entry)).text("name"));
  return names;
}

Truth Listing::has(const std::string& name) const {
  if (is_array_) return has(name, 0);
  const auto words = text::words(text::replace_all(up_to_zero(bytes_.bytes()), ";", " "));
  return worked_out(test_, "has_word", {bytes_, name}, text::has(words, name) ? 1 : 0);
}

void Listing::expect(const std::string& name, const std::string& because) const {
  expect_truth(test_, has(name), true,
               text::format("{} lacks {}, {}", property_.name, name, because));
}

Host<cl_uint> Listing::count(const std::string& name) const {
  return worked_out(test_, "count_entries", {bytes_, size_.element(), name, 0},
                    entries_named(bytes_.bytes().substr(0, size_[0]), name, 0));
}

Truth Listing::has(const std::string& name, Version wanted) const {
  return worked_out(
      test_, "has_entry", {bytes_, size_.element(), name, wanted.macro()},
      std::min<std::size_t>(entries_named(bytes_.bytes().substr(0, size_[0]), name, wanted), 1));
}

Host<cl_uint> Listing::version_after(const std::string& prefix) const {
  const auto words = up_to_zero(bytes_.bytes());
  const auto rest = words.starts_with(prefix) ? words.substr(prefix.size()) : "";
  const bool ends_well = rest.size() <= 3 || rest[3] == ' ';
  return worked_out(test_, "version_after", {bytes_, prefix},
                    ends_well ? parse_version(rest.substr(0, 3)).macro() : 0);
}

}  // namespace clprobe::probes::info
