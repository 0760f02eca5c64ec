"""SIPp as the far end of a call. A test steers it with cues, so nothing depends on how fast the machine is."""

import asyncio
import itertools
import re
import socket
import struct
from asyncio.subprocess import DEVNULL
from contextlib import suppress
from pathlib import Path

from support.server import eventually
from support.speech_services import from_mu_law, to_mu_law

AGENT_PORT, PROVIDER_PORT = 5080, 5060
_ports = itertools.count(6000, 20)
_SDP = """Content-Type: application/sdp
Content-Length: [len]

v=0
o=sipp 1 1 IN IP4 [local_ip]
s=-
c=IN IP4 [local_ip]
t=0 0
m=audio [ear] RTP/AVP 0 96
a=rtpmap:0 PCMU/8000
a=rtpmap:96 telephone-event/8000
a=fmtp:96 0-15
"""
_NO_BODY = "Content-Length: 0\n"


def send(text, **options):
    return f"<send {_attributes(options)}><![CDATA[\n{text}\n]]></send>"


def receive(what, action="", **options):
    options["response" if isinstance(what, int) else "request"] = what
    return f"<recv {_attributes(options)}>{action and f'<action>{action}</action>'}</recv>"


def respond(status, rest=_NO_BODY, tag=""):
    echoed = f"[last_Via:]\n[last_From:]\n[last_To:]{tag}\n[last_Call-ID:]\n[last_CSeq:]"
    return send(f"SIP/2.0 {status}\n{echoed}\n{rest}")


def request(method, number, rest=_NO_BODY, called="100", branch="[branch]", **options):
    head = f"""{method} sip:{called}@127.0.0.1:{AGENT_PORT} SIP/2.0
Via: SIP/2.0/UDP [local_ip]:[local_port];branch={branch}
From: <sip:+12025550199@127.0.0.1>;tag=caller
To: <sip:{called}@127.0.0.1>[peer_tag_param]
Call-ID: [call_id]
CSeq: {number} {method}
Contact: <sip:caller@[local_ip]:[local_port]>
Max-Forwards: 70
"""
    return send(head + rest, **options)


def _attributes(options):
    return " ".join(f'{name}="{value}"' for name, value in options.items())


def _invite(called):
    progress = [receive(status, optional="true") for status in (100, 180)]
    return "".join([request("INVITE", 1, _SDP, called, "z9hG4bK-[call_id]", retrans=500), *progress])


def ring(called):
    return _invite(called) + receive(200) + request("ACK", 1)


def refused(called, status):
    return _invite(called) + receive(status) + request("ACK", 1, called=called, branch="z9hG4bK-[call_id]")


def press(keys):
    return CUE + f'<nop><action><exec play_dtmf="{keys},100"/></action></nop>'


def say(file):
    return CUE + f'<nop><action><exec rtp_stream="{file},1,0"/></action></nop>'


CUE = receive("MESSAGE")
HANG_UP = CUE + request("BYE", 9, retrans=500) + receive(200)
IS_HUNG_UP = receive("BYE") + respond("200 OK")
_CONTACT = "Contact: <sip:callee@[local_ip]:[local_port]>\n"
RINGS = receive("INVITE") + respond("180 Ringing", tag=";tag=callee")
ANSWERS = RINGS + respond("200 OK", _CONTACT + _SDP, ";tag=callee") + receive("ACK")
IS_BUSY = RINGS + respond("486 Busy Here", tag=";tag=callee") + receive("ACK")
NEVER_ANSWERS = RINGS + receive("CANCEL") + respond("200 OK", tag=";tag=callee")


def registrar(user, password):
    """It renews a good registration for as long as the test lasts, so it is run with `endless`."""
    challenge = f'WWW-Authenticate: Digest realm="provider", nonce="4f1c", algorithm=MD5\n{_NO_BODY}'
    verify = f'<verifyauth assign_to="valid" username="{user}" password="{password}"/>'
    return "".join(
        [
            receive("REGISTER") + respond("401 Unauthorized", challenge, ";tag=r") + receive("REGISTER", verify),
            '<nop test="valid" next="good"/>' + respond("403 Forbidden", tag=";tag=r") + '<nop next="end"/>',
            '<label id="good"/>' + respond("200 OK", f"[last_Contact:]\n{_NO_BODY}", ";tag=r"),
            receive("REGISTER", next="good") + '<label id="end"/>',
        ]
    )


class Sipp:
    """Runs one scenario. Its SDP sends the agent's audio to this object, which keeps it."""

    def __init__(self, folder, *steps, host="127.0.0.1", port=None, endless=False):
        self._folder, self._steps, self._host, self._media = folder, steps, host, next(_ports)
        self._port, self._name = port or self._media + 10, f"sipp{self._media}"
        self.audio, self._keys, self._endless = b"", {}, endless

    async def __aenter__(self):
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind((self._host, 0))
        self._socket.setblocking(False)
        asyncio.get_running_loop().add_reader(self._socket, self._take_packets)
        scenario = self._folder / f"{self._name}.xml"
        scenario.write_text(f'<?xml version="1.0"?>\n<scenario name="test">{"".join(self._steps)}</scenario>')
        options = f"""-sf {scenario} -i {self._host} -p {self._port} -mi {self._host} -mp {self._media} -m 1
            -ci 127.0.0.1 -cp {self._media + 12} -cid_str {self._name} -nostdin -timeout 600 -timeout_error
            -key ear {self._socket.getsockname()[1]} -trace_msg -message_file {self._name}.log
            -trace_err -error_file {self._name}.errors 127.0.0.1:{AGENT_PORT}"""
        self._process = await asyncio.create_subprocess_exec("sipp", *options.split(), cwd=self._folder, stdout=DEVNULL)
        await eventually(self._has_started)
        return self

    async def _has_started(self):
        listening = await asyncio.to_thread(Path("/proc/thread-self/net/udp").read_text)
        return f":{self._port:04X} " in listening or self._process.returncode is not None

    async def __aexit__(self, kind, *_):
        try:
            if kind is None and not self._endless:
                assert await self._process.wait() == 0, self._read("errors") + self.messages
        finally:
            self._take_packets()
            asyncio.get_running_loop().remove_reader(self._socket)
            self._socket.close()
            if self._process.returncode is None:
                self._process.kill()
                await self._process.wait()

    def _take_packets(self):
        with suppress(BlockingIOError):
            while packet := self._socket.recv(2048):
                if packet[1] & 127 == 0:
                    self.audio += from_mu_law(packet[12:])
                elif packet[1] & 127 == 96:
                    self._keys[packet[4:8]] = "0123456789*#"[packet[12]]

    def send_audio(self, number, payload):
        """One RTP packet, whenever the test likes."""
        port = int(re.findall(r"m=audio (\d+)", self.messages)[-1])
        self._socket.sendto(struct.pack("!BBHII", 128, 0, number, number * 160, 1) + payload, ("127.0.0.1", port))

    @property
    def keys(self):
        return "".join(self._keys.values())

    @property
    def messages(self):
        return self._read("log")

    def cue(self):
        head = f"Via: SIP/2.0/UDP 127.0.0.1;branch=z9hG4bK{next(_ports)}\r\nFrom: <sip:t@t>;tag=t\r\nTo: <sip:s@s>\r\n"
        cue = f"MESSAGE sip:s@s SIP/2.0\r\n{head}Call-ID: {self._name}\r\nCSeq: {next(_ports)} MESSAGE\r\n\r\n"
        self._socket.sendto(cue.encode(), (self._host, self._port))

    def _read(self, suffix):
        path = self._folder / f"{self._name}.{suffix}"
        return path.read_text(errors="replace") if path.exists() else ""


def recorded(path, audio):
    """A file for `say`, with the silence that a telephone sends around the words."""
    path.write_bytes(to_mu_law(bytes(3200) + audio + bytes(12800)))
    return path
