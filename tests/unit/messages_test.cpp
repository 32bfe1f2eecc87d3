#include "worker/messages.hpp"

#include "catch.hpp"

using namespace clprobe;

TEST_CASE("a message is taken only once it is whole, and keeps every byte") {
  const std::string log("a\0\xFF\n", 4);
  const auto bytes = encode(Reply{Observation{.log = log}});
  std::string received;
  for (const char byte : bytes) {
    CHECK_FALSE(take_reply(received));
    received += byte;
  }
  received += encode(Reply{Progress{}});
  CHECK(std::get<Observation>(*take_reply(received)).log == log);
  CHECK(std::holds_alternative<Progress>(*take_reply(received)));
  CHECK(received.empty());
}

TEST_CASE("text that a driver writes into the channel is refused") {
  std::string received = "[driver] this is no message at all\n";
  CHECK_THROWS_AS(take_reply(received), std::runtime_error);
}
