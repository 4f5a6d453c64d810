CFLAGS = -O2 -Wall -Wextra

square: main.c
	$(CC) $(CFLAGS) -o $@ main.c

run: square
	./square

.PHONY: run
