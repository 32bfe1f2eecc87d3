#pragma once

#include "recorder/driver.hpp"

// For a recorded launch the program gets the event of the snapshot's last command, so that nothing
// that waits for the kernel can disturb the snapshot. That event stands in for the kernel's.
namespace clprobe::recorder {

// Takes over one reference to the kernel's event.
void add_stand_in(cl_event stand_in, cl_event of_kernel);
// The event itself, if it stands in for none.
cl_event event_behind(cl_event event);
void note_retain(cl_event event);
void note_release(Driver& driver, cl_event event);

// The kernel's, except that it is not complete before the event that stands in for it.
cl_int execution_status(Driver& driver, cl_event event, cl_int own_status);

// What the commands of one snapshot have made.
struct OwnObjects {
  std::vector<cl_mem> buffers;
  std::vector<cl_event> events;
};

// No buffer may be released while a command waits for a user event, and PoCL 3.1 aborts if a
// command fails whose event nobody holds. So they go when the program itself releases something.
void release_later(Driver& driver, OwnObjects objects);
void release_own_objects(Driver& driver);

}  // namespace clprobe::recorder
