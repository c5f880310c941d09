CFLAGS = -Wall -Wextra -Werror -MMD -MP
LDFLAGS = -Werror -Wl,--as-needed

defect: libdefect.a
	$(CC) $(LDFLAGS) -L. -ldefect -o $@

libdefect.a: defect.o
	$(AR) rcs $@ $^
