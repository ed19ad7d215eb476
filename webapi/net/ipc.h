/* Connecting to a socket that is named by a path. */
#ifndef WEBAPI_NET_IPC_H
#define WEBAPI_NET_IPC_H

/* Fails, naming `call`, unless a socket can have that path. */
int ipc_check_path(const char *path, const char *call);

#endif
