package dev.chandler.tofu.relay;

import com.google.protobuf.ByteString;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The calls of provider protocol 5, with messages left as bytes. */
final class Rpc {
  static final String SERVICE = "tfplugin5.Provider/";
  static final String GET_SCHEMA = SERVICE + "GetSchema";
  static final String PREPARE_CONFIG = SERVICE + "PrepareProviderConfig";
  static final String CONFIGURE = SERVICE + "Configure";
  static final String READ = SERVICE + "ReadResource";
  static final String APPLY = SERVICE + "ApplyResourceChange";
  static final String STOP = SERVICE + "Stop";

  /** The AWS provider's whole schema is over 7 MB. */
  static final int MAX_MESSAGE_BYTES = 64 << 20;

  private static final MethodDescriptor.Marshaller<ByteString> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(ByteString value) {
          return value.newInput();
        }

        @Override
        public ByteString parse(InputStream stream) {
          try {
            return ByteString.readFrom(stream);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private Rpc() {}

  static MethodDescriptor<ByteString, ByteString> method(String name) {
    return MethodDescriptor.newBuilder(BYTES, BYTES)
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(name)
        .build();
  }
}
