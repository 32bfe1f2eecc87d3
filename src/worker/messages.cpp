// A message is a mark, a size and CBOR. Both ends are the same executable, so it has no version.
#include "worker/messages.hpp"

#include <cstring>
#include <set>
#include <stdexcept>
#include <type_traits>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& from) {
    if (from) to = *from;
  }
  static void from_json(const json& from, std::optional<T>& to) {
    to.reset();
    if (!from.is_null()) from.get_to(to.emplace());
  }
};

template <class T>
struct nlohmann::adl_serializer<std::shared_ptr<const T>> {
  static void to_json(json& to, const std::shared_ptr<const T>& from) {
    if (from) to = *from;
  }
  static void from_json(const json& from, std::shared_ptr<const T>& to) {
    if (!from.is_null()) to = std::make_shared<const T>(from.get<T>());
  }
};

template <class... T>
struct nlohmann::adl_serializer<std::variant<T...>> {
  static void to_json(json& to, const std::variant<T...>& from) {
    to = json::array({from.index(), nullptr});
    std::visit(
        [&]<class Held>(const Held& held) {
          if constexpr (!std::is_empty_v<Held>) to[1] = held;
        },
        from);
  }
  static void from_json(const json& from, std::variant<T...>& to) {
    const auto read = [&]<class Held>(Held& held) {
      if constexpr (!std::is_empty_v<Held>) from.at(1).get_to(held);
    };
    std::size_t index = 0;
    ((from.at(0) == index++ ? read(to.template emplace<T>()) : void()), ...);
  }
};

namespace clprobe {

void to_json(Value& to, const Named& from) {
  to = {from.value, from.name != nullptr ? from.name : ""};
}
void from_json(const Value& from, Named& to) {
  static std::set<std::string> names;  // which only a worker's one thread adds to
  to = {from.at(0).get<std::int64_t>(), names.insert(from.at(1).get<std::string>()).first->c_str()};
}

#define MEMBERS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE
MEMBERS(Complaint, summary, expected, observed)
MEMBERS(Failure, kind, severity, impact, case_label, call, inside_call, status, signal, seconds,
        only_sign_of_zero, nothing_stored, launch, message, complaint, known_cause, advice, spec,
        spares_some_rounds)
MEMBERS(Obstacle, kind, detail)
MEMBERS(Observation, failure, obstacle, shared_program, facts, measurement, log, whole_log, output,
        milliseconds, driver_milliseconds, launches, handed_over, is_worker_full)
MEMBERS(BuildSettings, shared_parts, shared_options, unoptimised)
MEMBERS(DeviceChoice, platform_index, device_index, info, uncached)
MEMBERS(Start, folder, loader, libraries, is_cold)
MEMBERS(Discover, names_only, avoided_queries)
MEMBERS(Open, device, tracing, is_cold, stays_in_folder)
MEMBERS(Progress, usual_seconds)
MEMBERS(Loaded, loader_error, library_error, loader_path, driver_path)
MEMBERS(LoaderIdentity, name, vendor, version, opencl_version, cxx_runtime)
MEMBERS(Answers, info, refused)
MEMBERS(FoundPlatform, info, refused, devices, devices_error)
MEMBERS(Found, platforms, platforms_error, libraries)
MEMBERS(ElementType, name, kind, size)
MEMBERS(Bounds, low, high)
MEMBERS(Version, major, minor)

namespace trace {
MEMBERS(Operand, text, is_string, variable, member)
MEMBERS(Declare, id, stem, type, form, count, bytes, items)
MEMBERS(Store, target, type, bytes)
MEMBERS(Call, function, arguments, errors, result, status, is_cleanup)
MEMBERS(ExpectValues, values, type, allowed, focus, what)
MEMBERS(BeginCase, label)
MEMBERS(Untraceable, why)
}  // namespace trace

namespace launch {
MEMBERS(DataType, scalar, width)
MEMBERS(Tolerance, steps, distance)
MEMBERS(Data, type, count, fill, listed, tolerance, file, file_offset)
MEMBERS(ImageLayout, type, region, order, channel_type)
MEMBERS(SamplerModes, normalized, addressing, filter)
MEMBERS(ByteRange, start, end)
MEMBERS(TestArgument, index, kind, input, expected, image, sampler, same_as, access, unwritten,
        offset)
MEMBERS(Launch, line, name, kernel, must_fail, dimensions, global, local, offset, arguments)
MEMBERS(Requirements, oldest_c, newest_c, images, platform_pattern, device_pattern,
        platform_extensions, device_extensions)
MEMBERS(SpecializationConstant, id, bytes)
MEMBERS(ProgramText, is_binary, content, file, line, is_spirv, constants)
MEMBERS(Unit, program, options)
MEMBERS(TestProgram, has_header, required, program, options, build_must_fail, further_units,
        link_options)
MEMBERS(Patterns, bands, unwritten)
MEMBERS(KernelTest, program, check, launch, severity, folder, patterns)
}  // namespace launch

MEMBERS(Job, id, test, build, workaround, is_sample, starts_cold, then_exit, handed_over)
#undef MEMBERS

namespace {

constexpr std::string_view frame_mark = "CLPB";

std::string framed(const Value& message) {
  std::string body;
  Value::to_cbor(message, body);
  const std::uint64_t size = body.size();
  return std::string(frame_mark).append(reinterpret_cast<const char*>(&size), sizeof size) + body;
}

template <class Message>
std::optional<Message> take(std::string& bytes) {
  std::uint64_t size = 0;
  constexpr auto header_size = frame_mark.size() + sizeof size;
  if (bytes.size() < header_size) return std::nullopt;
  if (!bytes.starts_with(frame_mark))
    throw std::runtime_error("something else has written to the channel");
  std::memcpy(&size, bytes.data() + frame_mark.size(), sizeof size);
  if (bytes.size() - header_size < size) return std::nullopt;
  auto message = Value::from_cbor(std::string_view(bytes).substr(header_size, size)).get<Message>();
  bytes.erase(0, header_size + size);
  return message;
}

}  // namespace

std::string encode(const Request& request) { return framed(request); }
std::string encode(const Reply& reply) { return framed(reply); }
std::optional<Request> take_request(std::string& bytes) { return take<Request>(bytes); }
std::optional<Reply> take_reply(std::string& bytes) { return take<Reply>(bytes); }

}  // namespace clprobe
