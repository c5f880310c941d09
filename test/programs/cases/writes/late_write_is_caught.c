// With halting off, the message lands on the dead buffer; the frames in use must stay intact.
// expect: request-outlives-stack, dead-frame-write
// object: inbox
// says: hit the live frame of wait_over_dead_frame
// options: halt_on_error=0
// prints: frames intact
// with: late_write.c
