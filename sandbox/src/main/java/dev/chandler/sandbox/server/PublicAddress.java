package dev.chandler.sandbox.server;

/**
 * A public address of a server.
 *
 * @param host from {@link Servers#newHost}
 * @param listener names the private port that it leads to. Several doors may share one.
 */
public record PublicAddress(String host, int port, String listener) {}
