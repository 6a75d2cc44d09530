package dev.chandler.sandbox.cloud;

import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;

/** An unsigned call that exchanges a service account token for a role session. */
interface TokenExchange {
  boolean serves(Request request);

  /** Describes a call, for the call log and for faults. The token has not been verified yet. */
  Operation operation(Request request);

  String sessionName(Request request);

  Reply answer(Operation operation, Request request) throws IOException;

  Reply refusal(Refused refused, Request request, Operation operation);
}
