package dev.chandler.sandbox.server;

/**
 * A public address, at which clients reach a server.
 *
 * @param host an address from {@link Servers#newHost}
 * @param listener the name of the server's port to forward to; several addresses may share one
 */
public record PublicAddress(String host, int port, String listener) {}
