// Both ends are the same executable, so messages are plain bytes with no version and no names.
#include "runner/messages.hpp"

#include <stdexcept>
#include <type_traits>

namespace clprobe {
namespace {

constexpr std::uint32_t frame_mark = 0x42504C43;

// Lists a struct's members once for both directions. It stops compiling if one is left out.
#define MEMBERS(Type, ...)                      \
  template <class Archive>                      \
  void members(Archive& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;                \
    archive.each(__VA_ARGS__);                  \
  }

MEMBERS(Value, data)
MEMBERS(Field, name, content)
MEMBERS(Fields, entries)
MEMBERS(Result, id, outcome, subject, reason, observed, log, milliseconds, driver_milliseconds,
        severity, summary, expected, purpose, advice, spec, step, call, cause, repeatability, runs,
        failures, unknown)
MEMBERS(Attempt, result, facts, symptom, telling, wrong_result, shared_program, handed_over)
MEMBERS(Job, id, shared_parts, shared_options, unoptimised, is_sequel, handed_over)
MEMBERS(CatalogRecipe, files, build_options)
MEMBERS(Start, folder, loader, libraries)
MEMBERS(Discover, names_only, avoided_queries)
MEMBERS(Open, platform_index, device_index, device_info, recipe, tracing, uncached)
MEMBERS(Loaded, loader_error, library_error, loader_path, driver_path)
MEMBERS(LoaderIdentity, name, vendor, version, opencl_version, cxx_runtime)
MEMBERS(PlatformCount, number)
MEMBERS(FoundDevice, info, refused)
MEMBERS(FoundPlatform, info, refused, devices, devices_error)
MEMBERS(Found, platforms, platforms_error, libraries)
MEMBERS(ElementType, name, kind, size)
MEMBERS(Bounds, low, high)
MEMBERS(trace::Operand, text, is_string, variable, member)
MEMBERS(trace::Declare, id, stem, type, form, count, bytes, items)
MEMBERS(trace::Store, target, type, bytes)
MEMBERS(trace::Call, function, arguments, errors, result, status, is_cleanup)
MEMBERS(trace::ExpectValues, values, type, allowed, focus, what)
MEMBERS(trace::BeginCase, label)
MEMBERS(trace::Untraceable, why)

// Reads if it was given bytes, and otherwise writes, in which case it changes no value.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view bytes) : reading_(true), unread_(bytes) {}

  template <class... T>
  void each(T&... values) {
    (pass(values), ...);
  }
  const std::string& written() const { return written_; }

 private:
  void pass_bytes(void* data, std::size_t size) {
    if (!reading_) {
      written_.append(static_cast<const char*>(data), size);
      return;
    }
    require(size <= unread_.size());
    unread_.remove_prefix(unread_.copy(static_cast<char*>(data), size));
  }
  template <class Container>
  void pass_size(Container& container) {
    std::uint64_t size = container.size();
    pass(size);
    if (!reading_) return;
    require(size <= unread_.size());
    container.resize(size);
  }
  static void require(bool holds) {
    if (!holds) throw std::runtime_error("a message is damaged");
  }

  template <class T>
  void pass(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      pass_bytes(&value, sizeof value);
    } else if constexpr (!std::is_empty_v<T>) {
      members(*this, value);
    }
  }
  void pass(std::string& string) {
    pass_size(string);
    pass_bytes(string.data(), string.size());
  }
  template <class T>
  void pass(std::vector<T>& items) {
    pass_size(items);
    for (auto& item : items) pass(item);
  }
  template <class T>
  void pass(std::optional<T>& optional) {
    bool present = optional.has_value();
    pass(present);
    if (present) pass(reading_ ? optional.emplace() : *optional);
  }
  template <class... T>
  void pass(std::variant<T...>& variant) {
    std::uint64_t index = variant.index();
    pass(index);
    require(index < sizeof...(T));
    std::uint64_t candidate = 0;
    ((candidate++ == index ? pass(reading_ ? variant.template emplace<T>() : std::get<T>(variant))
                           : void()),
     ...);
  }

  bool reading_ = false;
  std::string_view unread_;
  std::string written_;
};

template <class Message>
std::string framed(const Message& message) {
  Archive body;
  body.each(const_cast<Message&>(message));
  auto mark = frame_mark;
  std::uint64_t size = body.written().size();
  Archive header;
  header.each(mark, size);
  return header.written() + body.written();
}

template <class Message>
std::optional<Message> take(std::string& bytes) {
  std::uint32_t mark = 0;
  std::uint64_t size = 0;
  constexpr auto header_size = sizeof mark + sizeof size;
  if (bytes.size() < header_size) return std::nullopt;
  Archive archive(bytes);
  archive.each(mark, size);
  if (mark != frame_mark) throw std::runtime_error("something else has written to the channel");
  if (bytes.size() - header_size < size) return std::nullopt;
  Message message;
  archive.each(message);
  bytes.erase(0, header_size + size);
  return message;
}

}  // namespace

std::string encode(const Request& request) { return framed(request); }
std::string encode(const Reply& reply) { return framed(reply); }
std::optional<Request> take_request(std::string& bytes) { return take<Request>(bytes); }
std::optional<Reply> take_reply(std::string& bytes) { return take<Reply>(bytes); }

}  // namespace clprobe
