package gpudyno.neuron.tool;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.LongStream;

/** A protobuf message that is built field by field, since a few fields do not need XLA's whole schema. */
final class Proto {
    private final ByteString.Output bytes = ByteString.newOutput();

    private interface Field {
        void writeTo(CodedOutputStream output) throws IOException;
    }

    Proto number(int field, long value) {
        return add(output -> output.writeInt64(field, value));
    }

    Proto text(int field, String value) {
        return add(output -> output.writeString(field, value));
    }

    Proto message(int field, Proto value) {
        return add(output -> output.writeByteArray(field, value.bytes()));
    }

    Proto packed(int field, long... values) {
        Proto body = new Proto();
        LongStream.of(values).forEach(value -> body.add(output -> output.writeInt64NoTag(value)));
        return message(field, body);
    }

    byte[] bytes() {
        return bytes.toByteString().toByteArray();
    }

    private Proto add(Field field) {
        try {
            CodedOutputStream output = CodedOutputStream.newInstance(bytes);
            field.writeTo(output);
            output.flush();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
