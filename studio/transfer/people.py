"""Who an archive's people are in this studio. An archive has their names, and no passwords."""

from django.contrib.auth.models import User

from studio.projects.models import Membership, Project, Role


class People:
    """A name stands for the account that has it. Only an administrator's import makes accounts,
    or lets anyone else in."""

    def __init__(self, importer: User, *, with_members: bool) -> None:
        self._importer, self._with_members = importer, with_members
        self._accounts: dict[str, User | None] = {}
        self._created: list[str] = []
        self._left_out: list[str] = []
        self._roles: dict[User, str] = {}

    def account(self, name: str) -> User | None:
        if name not in self._accounts:
            user = User.objects.filter(username__iexact=name).first()
            if user is None and self._with_members:
                user = User(username=name, is_active=False)
                user.set_unusable_password()
                user.full_clean()
                user.save()
                self._created.append(name)
            self._accounts[name] = user
        return self._accounts[name]

    def note_member(self, name: str, role: Role) -> None:
        user = self.account(name)
        if user and self._with_members:
            self._roles[user] = role
        elif user != self._importer:
            self._left_out.append(name)

    def is_member(self, user: User | None) -> bool:
        return user == self._importer or user in self._roles

    def admit(self, project: Project) -> None:
        roles = {**self._roles, self._importer: Role.OWNER}
        Membership.objects.bulk_create(
            Membership(project=project, user=user, role=role) for user, role in roles.items()
        )

    def forget(self) -> None:
        """Take back the accounts of an import that failed."""
        User.objects.filter(username__in=self._created, is_active=False, memberships=None).delete()

    def notes(self) -> list[str]:
        known = {user.username for user in self._roles} - {self._importer.username, *self._created}
        unknown = [name for name, user in self._accounts.items() if user is None]
        said = {
            "Members again, through accounts of the same name: {}.": known,
            "New accounts, disabled until you enable them and send a password link: {}.": (
                self._created
            ),
            "No longer members, so their assignments are gone. Invite them: {}.": self._left_out,
            "With no account here, so only the activity log names them: {}.": unknown,
        }
        return [note.format(", ".join(sorted(names))) for note, names in said.items() if names]
