"""An OAuth server whose refresh tokens work once, and an API at /x that takes only its latest access token."""

from urllib.parse import parse_qsl

from support.api import Answer


class Issuer:
    def __init__(self, api):
        self.serial = self.refused = 0
        self.life, self.gate, self._access = 3600, None, None
        api.answers |= {"/token": self._token, "/x": self._resource}

    def revoke(self):
        self._access = None

    def _token(self, request):
        if dict(parse_qsl(request.body.decode()))["refresh_token"] != f"refresh-{self.serial}":
            self.refused += 1
            return Answer({"error": "invalid_grant"}, 400)
        self.serial += 1
        self._access = f"access-{self.serial}"
        grant = {"access_token": self._access, "refresh_token": f"refresh-{self.serial}", "expires_in": self.life}
        return Answer(grant, gate=self.gate)

    def _resource(self, request):
        header = request.headers["Authorization"]
        return Answer({"echo": header}, 200 if header == f"Bearer {self._access}" else 401)
