CFLAGS += -g -Werror $(shell pkg-config --cflags reqsan)
LDLIBS += $(shell pkg-config --libs reqsan)

defect: defect.o
