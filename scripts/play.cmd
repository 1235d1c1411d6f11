@echo off
rem Sets up what is missing and starts the game. Flags are passed on.
call "%~dp0setup.cmd"
if errorlevel 1 exit /b 1
"%~dp0..\.venv\Scripts\python.exe" -m planetcraft %*
exit /b %errorlevel%
