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

// Nothing but events may be released while a command waits for a user event. So the recorder's own
// buffers go when the program itself releases something.
void release_later(cl_mem buffer);
void release_own_buffers(Driver& driver);

}  // namespace clprobe::recorder
