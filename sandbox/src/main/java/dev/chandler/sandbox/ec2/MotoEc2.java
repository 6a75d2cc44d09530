package dev.chandler.sandbox.ec2;

import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoQuery;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** moto's EC2, in one account and region. */
record MotoEc2(Moto moto, String account, String region) {
  /** Runs a Describe call with one filter, and returns the items under the element {@code set}. */
  List<Xml> find(String action, String set, String filter, String value) throws IOException {
    var request = request(action, Map.of("Filter.1.Name", filter, "Filter.1.Value.1", value));
    return parse(read(request)).all(set, "item");
  }

  Xml change(String action, Map<String, String> parameters) throws IOException {
    return parse(write(request(action, parameters)));
  }

  Reply read(Request request) throws IOException {
    open();
    return moto.read(account, request);
  }

  Reply write(Request request) throws IOException {
    open();
    return moto.write(account, request);
  }

  /**
   * Makes a region's first call as a separate journal entry. That call creates the default VPC,
   * which consumes moto's random numbers. Keeping it separate ensures that the next call gets the
   * same ids when the journal is replayed.
   */
  private void open() throws IOException {
    moto.writeOnce(account, request("DescribeVpcs", Map.of()));
  }

  private Request request(String action, Map<String, String> parameters) {
    return MotoQuery.ec2(moto, account, region).request(action, parameters);
  }

  private static Xml parse(Reply reply) throws IOException {
    if (!reply.succeeded()) {
      throw new IOException("moto's EC2 answered: " + reply.text());
    }
    return Xml.of(reply);
  }
}
