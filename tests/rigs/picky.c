/* usage: picky PORT STATUS COMPLAINT
 * A server on loopback that refuses a whole request for one line that holds "bad". COMPLAINT is its
 * answer then, with the number of the first such line in place of a @. It prints what it takes, and
 * a line "# taken" after each such request. It ends when killed. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *read_body(FILE *client)
{
    char header[4096];
    size_t size = 0;
    while (fgets(header, sizeof header, client) && *header != '\r')
        if (strncasecmp(header, "Content-Length:", 15) == 0)
            size = strtoul(header + 15, NULL, 10);
    char *body = calloc(size + 1, 1);
    if (body && fread(body, 1, size, client) != size)
        *body = '\0';
    return body;
}

static void answer(int client, const char *body, const char *status, const char *complaint)
{
    const char *bad = strstr(body, "bad");
    int number = 1;
    if (!bad) {
        printf("%s# taken\n", body);
        fflush(stdout);
        dprintf(client, "HTTP/1.0 204 No Content\r\n\r\n");
        return;
    }
    for (; body < bad; body++)
        number += *body == '\n';
    const char *mark = strchrnul(complaint, '@');
    dprintf(client, "HTTP/1.0 %s Refused\r\n\r\n%.*s", status, (int)(mark - complaint), complaint);
    if (*mark)
        dprintf(client, "%d%s", number, mark + 1);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtoul(argv[1], NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int door = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(door, (struct sockaddr *)&address, sizeof address) < 0 || listen(door, 8) < 0)
        return 1;
    for (FILE *client; (client = fdopen(accept(door, NULL, NULL), "r")); fclose(client)) {
        char *body = read_body(client);
        if (body)
            answer(fileno(client), body, argv[2], argv[3]);
        free(body);
    }
    return 1;
}
